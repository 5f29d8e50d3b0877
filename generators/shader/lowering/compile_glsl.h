#pragma once

#include <cstdint>
#include <vector>

#include "generators/shader/ast/ast.h"
#include "generators/shader/dispatch.h"
#include "litmus/finding.h"

namespace litmus::generators {

// The shader's GLSL through shaderc, unoptimised. `dispatch` says which bindings are one memory.
Result<std::vector<std::uint32_t>> compile_glsl(const ast::Shader& shader,
                                                const Dispatch& dispatch);

}  // namespace litmus::generators
