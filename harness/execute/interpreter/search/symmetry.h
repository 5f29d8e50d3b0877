// Threadgroups that run the same code and cannot read their own position differ only in what they
// have seen. Of those that have seen the same, it makes no difference which takes the next step.
#pragma once

#include "harness/execute/interpreter/memory/machine.h"

namespace litmus::interpreter {

// Whether the threadgroups of these two groups, each the first of its own, are in the same state.
bool are_twins(const Machine& machine, const State& state, unsigned first, unsigned other_first);

}  // namespace litmus::interpreter
