#pragma once

#include "generators/shader/ast/ast.h"

namespace litmus::generators {

// Rewrites each access to a view whose type is not u32, so that it stores the words of its value
// and checks those that it loads, as values.h defines them.
void encode_values(ast::Shader& shader);

}  // namespace litmus::generators
