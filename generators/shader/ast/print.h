#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "generators/shader/ast/ast.h"

namespace litmus::generators::ast {

std::vector<std::uint32_t> print_spirv(const Shader& shader);

// Throws Unsupported for what GLSL cannot say.
std::string print_glsl(const Shader& shader);

}  // namespace litmus::generators::ast
