// The model with no reduction and none of the engine's code, to check the engine against. It tries
// every value for every read, then every reads-from and every modification order, and works each
// relation out afresh from its definition.
#pragma once

#include <set>
#include <span>

#include "litmus/test.h"

namespace litmus::testing {

// Every value in the test must stay below this, and a thread goes round loops at most twice.
inline constexpr Value plain_value_count = 4;

struct PlainAnalysis {
  std::set<State> allowed;
  bool is_racy = false;
};

// For compute tests on sc0 and sc1 with no filter, in which every thread reaches its control
// barriers.
PlainAnalysis analyse_plainly(const Test& test, std::span<const Variable> observed, bool chains);

// The final states of every interleaving on one memory.
std::set<State> interleave(const Test& test, std::span<const Variable> observed);

}  // namespace litmus::testing
