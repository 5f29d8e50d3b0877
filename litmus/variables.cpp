#include "litmus/variables.h"

#include <fmt/core.h>

#include <algorithm>
#include <cassert>

#include "litmus/arithmetic.h"

namespace litmus {
namespace {

std::vector<Variable> in_display_order(const Test& test, std::vector<Variable> variables) {
  std::sort(variables.begin(), variables.end(), [&](const Variable& a, const Variable& b) {
    if (a.index() != b.index()) return a.index() < b.index();
    if (std::holds_alternative<ThreadRegister>(a)) return a < b;
    return test.references[index(std::get<ReferenceId>(a))].name <
           test.references[index(std::get<ReferenceId>(b))].name;
  });
  variables.erase(std::unique(variables.begin(), variables.end()), variables.end());
  return variables;
}

Predicate joined(Predicate::Kind kind, std::vector<Predicate> operands) {
  if (operands.size() == 1) return std::move(operands.front());
  return {.kind = kind, .operands = std::move(operands)};
}

}  // namespace

Predicate all_of(std::vector<Predicate> operands) {
  return joined(Predicate::Kind::all_of, std::move(operands));
}

Predicate any_of(std::vector<Predicate> operands) {
  return joined(Predicate::Kind::any_of, std::move(operands));
}

Predicate equals(const Variable& variable, Value value) {
  return {.kind = Predicate::Kind::compare, .left = variable, .right = value};
}

void collect_variables(const Predicate& predicate, std::vector<Variable>& variables) {
  for (const Predicate::Term* term : {&predicate.left, &predicate.right}) {
    if (const auto* variable = std::get_if<Variable>(term)) variables.push_back(*variable);
  }
  for (const Predicate& operand : predicate.operands) collect_variables(operand, variables);
}

std::vector<Variable> named_variables(const Test& test) {
  std::vector<Variable> variables = test.listed;
  if (test.filter) collect_variables(*test.filter, variables);
  if (test.condition) collect_variables(test.condition->predicate, variables);
  return in_display_order(test, std::move(variables));
}

std::vector<Variable> observed_variables(const Test& test) {
  std::vector<Variable> variables = named_variables(test);
  std::vector<Variable> asked_about;
  if (test.condition) collect_variables(test.condition->predicate, asked_about);
  if (!asked_about.empty()) return variables;

  for (std::size_t thread = 0; thread < test.threads.size(); ++thread) {
    for (const Instruction& instruction : test.threads[thread].instructions) {
      if (!instruction.reads()) continue;
      variables.emplace_back(ThreadRegister{static_cast<ThreadId>(thread), instruction.result});
    }
  }
  std::vector<bool> has_name(test.locations.size());
  for (std::size_t reference = 0; reference < test.references.size(); ++reference) {
    const std::size_t location = index(test.references[reference].location);
    if (!has_name[location]) variables.emplace_back(static_cast<ReferenceId>(reference));
    has_name[location] = true;
  }
  return in_display_order(test, std::move(variables));
}

std::vector<Variable> with_judged_variables(const Test& test, std::span<const Variable> first) {
  std::vector<Variable> judged;
  if (test.filter) collect_variables(*test.filter, judged);
  if (test.condition) collect_variables(test.condition->predicate, judged);
  std::vector<Variable> variables(first.begin(), first.end());
  for (const Variable& variable : judged) {
    if (std::find(variables.begin(), variables.end(), variable) != variables.end()) continue;
    variables.push_back(variable);
  }
  return variables;
}

bool has_register(const Thread& thread, RegisterId id) {
  const auto initialises = [&](const auto& initial) { return initial.first == id; };
  const auto uses = [&](const Instruction& instruction) {
    return instruction.assigns(id) || instruction.value == Operand{id} ||
           instruction.second == Operand{id};
  };
  return std::any_of(thread.instructions.begin(), thread.instructions.end(), uses) ||
         std::any_of(thread.initial_registers.begin(), thread.initial_registers.end(), initialises);
}

std::string name_of(const Test& test, RegisterId id) {
  for (const auto& [named, name] : test.register_names) {
    if (named == id) return name;
  }
  return fmt::format("r{}", index(id));
}

std::string name_of(const Test& test, const Variable& variable) {
  if (const auto* held = std::get_if<ThreadRegister>(&variable)) {
    return fmt::format("P{}:{}", test.threads[index(held->thread)].number, name_of(test, held->id));
  }
  return test.references[index(std::get<ReferenceId>(variable))].name;
}

bool holds(const Predicate& predicate, std::span<const Variable> variables, const State& state) {
  const std::vector<std::optional<Value>> values(state.begin(), state.end());
  return decide(predicate, variables, values).value();
}

std::uint64_t count_witnesses(const Test& test, std::span<const Variable> variables,
                              const Histogram& histogram) {
  std::uint64_t witnesses = 0;
  for (const auto& [state, count] : histogram) {
    if (test.filter && !holds(*test.filter, variables, state)) continue;
    if (test.condition && holds(test.condition->predicate, variables, state)) witnesses += count;
  }
  return witnesses;
}

std::optional<bool> decide(const Predicate& predicate, std::span<const Variable> variables,
                           std::span<const std::optional<Value>> values) {
  if (predicate.kind == Predicate::Kind::compare) {
    const auto value_of = [&](const Predicate::Term& term) -> std::optional<Value> {
      if (const auto* constant = std::get_if<Value>(&term)) return *constant;
      const auto found = std::find(variables.begin(), variables.end(), std::get<Variable>(term));
      assert(found != variables.end());
      return values[found - variables.begin()];
    };
    const std::optional<Value> left = value_of(predicate.left);
    const std::optional<Value> right = value_of(predicate.right);
    if (!left || !right) return std::nullopt;
    return compare(predicate.comparison, *left, *right);
  }

  // One true operand decides a disjunction, and one false operand a conjunction or its negation.
  const bool decisive = predicate.kind == Predicate::Kind::any_of;
  const bool negated = predicate.kind == Predicate::Kind::negation;
  bool is_open = false;
  for (const Predicate& operand : predicate.operands) {
    const std::optional<bool> truth = decide(operand, variables, values);
    if (truth == decisive) return decisive != negated;
    is_open = is_open || !truth;
  }
  return is_open ? std::nullopt : std::optional(decisive == negated);
}

}  // namespace litmus
