// The control flow that a whole workgroup shares, in a runnable test.
#pragma once

#include <vector>

#include "litmus/control_flow.h"

namespace litmus::generators {

// By position: the jumps that cross a control barrier, their labels, and all that goes into what
// they test. Every thread of a workgroup has the same ones, and no other jump crosses any of them.
std::vector<bool> find_steering(Code code);

// One that the thread runs by itself, between two control barriers.
bool has_own_loop(const Thread& thread);

bool has_steering(const Test& test);

}  // namespace litmus::generators
