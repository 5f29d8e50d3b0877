#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "litmus/test.h"

namespace litmus {

// What `locations`, the filter and the condition name: registers by thread and number, then
// locations by name, each once.
std::vector<Variable> named_variables(const Test& test);

// What a run watches. A test whose condition is missing or names no variable would check nothing,
// so there it is also every loaded value and every location.
std::vector<Variable> observed_variables(const Test& test);

// `first`, and then whatever else the filter and the condition name.
std::vector<Variable> with_judged_variables(const Test& test, std::span<const Variable> first);

// Whether the thread sets, uses or initialises the register.
bool has_register(const Thread& thread, RegisterId id);

// "r0", unless the test names it.
std::string name_of(const Test& test, RegisterId id);

// "P1:r0" or "x".
std::string name_of(const Test& test, const Variable& variable);

// The conjunction or disjunction in the form that the parser gives: one operand stands alone.
Predicate all_of(std::vector<Predicate> operands);
Predicate any_of(std::vector<Predicate> operands);

Predicate equals(const Variable& variable, Value value);

// Appends each mention of a variable.
void collect_variables(const Predicate& predicate, std::vector<Variable>& variables);

// `variables` must hold all that the predicate names.
bool holds(const Predicate& predicate, std::span<const Variable> variables, const State& state);

// How often each state was seen.
using Histogram = std::map<State, std::uint64_t>;

// How many of those executions pass the filter and satisfy the predicate of the condition.
std::uint64_t count_witnesses(const Test& test, std::span<const Variable> variables,
                              const Histogram& histogram);

// `holds`, when only some values are known. Nothing if the answer hangs on the others.
std::optional<bool> decide(const Predicate& predicate, std::span<const Variable> variables,
                           std::span<const std::optional<Value>> values);

}  // namespace litmus
