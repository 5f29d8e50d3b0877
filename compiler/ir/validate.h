#pragma once

#include "compiler/ir/ir.h"

namespace litmus::compiler {

// Throws InvalidIr, naming the block and the broken invariant.
void validate(const Shader& shader);

}  // namespace litmus::compiler
