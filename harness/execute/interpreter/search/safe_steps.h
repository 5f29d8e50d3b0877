// A step is "safe" when taking it first loses no behaviour: it commutes with whatever could have
// come before it, or leaves every group knowing no more than it would have. Going round a repeating
// loop is never safe, since it could starve the others.
#pragma once

#include "harness/execute/interpreter/memory/machine.h"

namespace litmus::interpreter {

bool is_safe_move(const Machine& machine, const State& state, unsigned group, Move move);

// With all of its choices. It is `awaited` if its group cannot move before it is performed.
bool is_safe_access(const Machine& machine, const State& state, std::size_t index, bool awaited);

}  // namespace litmus::interpreter
