#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "generators/shader/ast/ast.h"
#include "litmus/finding.h"

namespace litmus::generators::ast {

std::vector<std::uint32_t> print_spirv(const Shader& shader);

// There is none of what GLSL cannot say.
Result<std::string> print_glsl(const Shader& shader);

// There is none but of a kernel.
Result<std::string> print_opencl_c(const Shader& shader);

}  // namespace litmus::generators::ast
