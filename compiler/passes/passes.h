// The IR passes, in pipeline order. Each has a file that opens with why it is correct, and each
// returns whether it changed the shader. All but the first work on the entry point alone.
#pragma once

#include "compiler/ir/ir.h"

namespace litmus::compiler {

bool inline_calls(Shader& shader);
bool simplify_blocks(Shader& shader);
bool promote_locals(Shader& shader);
bool fold_constants(Shader& shader);
bool resolve_pointers(Shader& shader);
bool widen_barriers(Shader& shader);
bool split_atomics(Shader& shader);
bool lower_availability(Shader& shader);
bool lower_helper_writes(Shader& shader);
bool merge_common_expressions(Shader& shader);
bool remove_dead_stores(Shader& shader);
bool pair_shared_accesses(Shader& shader);
bool fold_pair_offsets(Shader& shader);
bool remove_dead_control_flow(Shader& shader);
bool remove_dead_code(Shader& shader);
bool lower_division(Shader& shader);
bool combine_barriers(Shader& shader);
bool schedule_loads(Shader& shader);
bool split_edges(Shader& shader);

}  // namespace litmus::compiler
