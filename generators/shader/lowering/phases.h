#pragma once

#include <optional>
#include <vector>

#include "litmus/test.h"

namespace litmus::generators {

// What a thread runs by itself, and then the instruction that stands in uniform control flow.
struct Phase {
  std::vector<Instruction> code;
  // Executed by the whole workgroup: a control barrier of any scope, a memory barrier beside one,
  // or a part of the steering round one.
  std::optional<Instruction> then;
};

// The thread's code, cut at the control barriers. A memory barrier that all of a workgroup's
// threads have right beside one is written once, beside it, as in a real shader: that is the shape
// on which compilers merge barriers.
std::vector<Phase> split_at_barriers(const Test& test, const Thread& thread);

}  // namespace litmus::generators
