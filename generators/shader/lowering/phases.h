#pragma once

#include <optional>
#include <vector>

#include "generators/shader/ast/ast.h"

namespace litmus::generators {

// What a thread runs by itself, and then the barrier that stands in uniform control flow.
struct Phase {
  std::vector<Instruction> code;
  // Executed by the whole workgroup, whatever its scope, and even if it is only a memory barrier.
  std::optional<ast::Barrier> then;
};

// The thread's code, cut at the control barriers. A memory barrier that all of a workgroup's
// threads have right beside one is written once, beside it, as in a real shader: that is the shape
// on which compilers merge barriers.
std::vector<Phase> split_at_barriers(const Test& test, const Thread& thread);

}  // namespace litmus::generators
