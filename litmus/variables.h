#pragma once

#include <span>
#include <string>
#include <vector>

#include "litmus/test.h"

namespace litmus {

// What `locations`, the filter and the condition name: registers by thread and number, then
// locations by name, each once.
std::vector<Variable> named_variables(const Test& test);

// What a run watches. A test with no condition would check nothing, so there it is also every
// loaded value and every location.
std::vector<Variable> observed_variables(const Test& test);

// "P1:r0" or "x".
std::string name_of(const Test& test, const Variable& variable);

// `variables` must hold all that the predicate names.
bool holds(const Predicate& predicate, std::span<const Variable> variables, const State& state);

}  // namespace litmus
