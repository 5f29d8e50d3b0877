#include "harness/cli/explanation.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "harness/judge/evidence.h"
#include "litmus/format/format.h"
#include "litmus/variables.h"
#include "results/test_text.h"
#include "results/text.h"

namespace litmus::cli {
namespace {

constexpr std::size_t most_states_tried = 1000;

// Sets the variables that a conjunction of equalities names. Of alternatives it takes the first.
void pin(const Predicate& predicate, const std::vector<Variable>& variables, State& state) {
  const auto* variable = std::get_if<Variable>(&predicate.left);
  const auto* value = std::get_if<Value>(&predicate.right);
  if (predicate.kind == Predicate::Kind::all_of) {
    for (const Predicate& operand : predicate.operands) pin(operand, variables, state);
  } else if (predicate.kind == Predicate::Kind::any_of && !predicate.operands.empty()) {
    pin(predicate.operands.front(), variables, state);
  } else if (predicate.kind == Predicate::Kind::compare &&
             predicate.comparison == Comparison::equal && variable != nullptr && value != nullptr) {
    state.at(std::ranges::find(variables, *variable) - variables.begin()) = *value;
  }
}

// A state of which `outcome` is true: an allowed one with the outcome's own values put in, or with
// one value changed. `allowed` is over `variables`.
std::optional<State> state_in_question(const Test& test, const Predicate& outcome,
                                       const std::vector<Variable>& variables,
                                       std::vector<State> allowed) {
  const auto is_in_question = [&](const State& state) { return holds(outcome, variables, state); };
  if (allowed.empty()) allowed.emplace_back(variables.size());
  std::set<Value> values{0};
  for (const Location& location : test.locations) values.insert(location.initial);
  for (const State& base : std::span(allowed).first(std::min(allowed.size(), most_states_tried))) {
    State state = base;
    pin(outcome, variables, state);
    if (is_in_question(state)) return state;
    for (std::size_t i = 0; i < base.size(); ++i) {
      for (const Value value : values) {
        (state = base)[i] = value;
        if (is_in_question(state)) return state;
      }
    }
  }
  return std::nullopt;
}

// "P1:r0=1 x=0" where the outcome is one state, and otherwise as a condition would have it.
std::string describe_outcome(const Test& test, const Predicate& outcome) {
  const bool is_conjunction = outcome.kind == Predicate::Kind::all_of;
  std::vector<std::string> values;
  for (const Predicate& term : is_conjunction ? outcome.operands : std::vector{outcome}) {
    const auto* variable = std::get_if<Variable>(&term.left);
    const auto* value = std::get_if<Value>(&term.right);
    if (variable == nullptr || value == nullptr || term.comparison != Comparison::equal) {
      const std::string condition = write_condition(test, {Quantifier::exists, outcome});
      return condition.substr(condition.find('('));
    }
    values.push_back(fmt::format("{}={}", name_of(test, *variable), *value));
  }
  return values.empty() ? "the test to end" : fmt::to_string(fmt::join(values, " "));
}

TitledGraph why_forbidden(const Test& test, const Predicate& outcome, const ModelOptions& options) {
  const std::vector<Variable> variables = named_variables(test);
  const Analysis analysis = analyse(test, variables, options);
  if (analysis.has_thin_air) {
    return {"No execution was found for " + describe_outcome(test, outcome),
            {.reasons = {"A value may justify itself in this test. Only some such values were "
                         "tried, so the model may yet allow the outcome."}}};
  }
  const auto state = state_in_question(test, outcome, variables, analysis.allowed);
  const auto why =
      state && !variables.empty() ? explain_state(test, variables, *state, options) : std::nullopt;
  if (!why) {
    return {"Why the memory model forbids " + describe_outcome(test, outcome),
            {.reasons = {"No consistent execution ends in such a state."}}};
  }
  std::vector<std::string> names;
  names.reserve(variables.size());
  for (const Variable& variable : variables) names.push_back(name_of(test, variable));
  return {"Why the memory model forbids " + results::describe_state(names, *state),
          harness::graph_of(*why)};
}

// Among the executions that pass the test's filter.
TitledGraph why_allowed_or_not(const Test& test, const Predicate& outcome,
                               const ModelOptions& options) {
  const Predicate filtered = test.filter ? all_of({*test.filter, outcome}) : outcome;
  const auto witness = explain_allowed(test, filtered, options);
  if (!witness) return why_forbidden(test, filtered, options);
  return {"Why the memory model allows " + describe_outcome(test, outcome),
          harness::graph_of(*witness)};
}

// What the condition looks for. For a `forall`, that is a state of which it is false.
Predicate outcome_of_condition(const Test& test) {
  if (!test.condition) return {};
  const auto& [quantifier, predicate] = *test.condition;
  if (quantifier != Quantifier::for_all) return predicate;
  return {.kind = Predicate::Kind::negation, .operands = {predicate}};
}

Test asking_only(Test test, const Predicate& outcome) {
  test.listed.clear();
  test.filter.reset();
  test.condition = {Quantifier::exists, outcome};
  return test;
}

std::optional<TitledGraph> titled(const char* title, const std::optional<Explanation>& found) {
  if (!found) return std::nullopt;
  return TitledGraph{title, harness::graph_of(*found)};
}

}  // namespace

Account account_of(const Test& test, const results::TestResult& result,
                   const results::Environment& environment,
                   const std::optional<Predicate>& outcome) {
  const ModelOptions options{.chains = environment.chains};
  Account account{
      fmt::format("With {}:\n{}\n", describe_target(environment), describe_verdict(result))};
  const auto add_text = [&](const std::string& part) {
    if (!part.empty()) account.text += '\n' + part;
  };
  // The rest of the account stands even if one search is cut off.
  const auto add_graph = [&](const auto& search) {
    try {
      std::optional<TitledGraph> found = search();
      if (found) add_text(found->title + ":\n" + describe_graph(found->graph));
      return found;
    } catch (const LimitExceeded& limit) {
      add_text(fmt::format("The test is too large to show an execution: {}.\n", limit.what()));
      return std::optional<TitledGraph>();
    }
  };

  add_text(describe_histogram(result, environment));
  const bool fails = result.status == results::Status::fail;
  if (fails) {
    add_text(describe_evidence(result));
    if (result.graph) account.drawing = {result.reason, *result.graph};
  } else if (result.racy) {
    account.drawing =
        add_graph([&] { return titled("Why they race", explain_race(test, options)); });
  } else if (!outcome) {
    account.drawing =
        add_graph([&] { return why_allowed_or_not(test, outcome_of_condition(test), options); });
  }
  if (result.may_hang) {
    const auto hang =
        add_graph([&] { return titled("How it can hang", explain_hang(test, options)); });
    if (!fails && !result.racy) account.drawing = hang;
  }
  if (outcome) {
    account.drawing = add_graph(
        [&] { return why_allowed_or_not(asking_only(test, *outcome), *outcome, options); });
  }
  account.text = results::printable(account.text);
  return account;
}

}  // namespace litmus::cli
