#pragma once

#include "generators/shader/ast/ast.h"

namespace litmus::generators {

// Rewrites the shader for the GLSL450 memory model, with no less order than it had. Memory with any
// non-private access is declared coherent, which leaves nothing for semantics to make available or
// visible, and queue-family scope, which that model lacks, becomes device scope.
void restate_in_glsl450(ast::Shader& shader);

}  // namespace litmus::generators
