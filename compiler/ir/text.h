// The IR as text; docs/compiler.md gives the syntax.
#pragma once

#include <string>

#include "compiler/ir/ir.h"

namespace litmus::compiler {

// A value keeps its number from pass to pass, so two printouts make a short diff.
std::string print(const Shader& shader);
std::string print(const Shader& shader, const Instruction& instruction);

}  // namespace litmus::compiler
