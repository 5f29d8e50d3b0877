// Reads the text that `print` writes, so that a test can state a shader in it.
#pragma once

#include <string_view>

#include "compiler/ir/text.h"

namespace litmus::compiler {

// The result is valid. Throws InvalidIr, with line and column if the fault is in the syntax.
Shader parse_ir(std::string_view text);

}  // namespace litmus::compiler
