#include "harness/cli/explanation.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "harness/judge/evidence.h"
#include "litmus/variables.h"
#include "results/test_text.h"
#include "results/text.h"

namespace litmus::cli {
namespace {

constexpr std::size_t most_states_tried = 1000;

// Sets the variables that a conjunction of equalities names.
void pin(const Predicate& predicate, const std::vector<Variable>& variables, State& state) {
  const auto* variable = std::get_if<Variable>(&predicate.left);
  const auto* value = std::get_if<Value>(&predicate.right);
  if (predicate.kind == Predicate::Kind::all_of) {
    for (const Predicate& operand : predicate.operands) pin(operand, variables, state);
  } else if (predicate.kind == Predicate::Kind::compare &&
             predicate.comparison == Comparison::equal && variable != nullptr && value != nullptr) {
    state.at(std::ranges::find(variables, *variable) - variables.begin()) = *value;
  }
}

// A forbidden state that the condition asks about: an allowed one with the condition's own values
// put in, or with one value changed.
std::optional<State> state_in_question(const Test& test, const std::vector<State>& allowed) {
  if (!test.condition) return std::nullopt;
  const std::vector<Variable> variables = observed_variables(test);
  const auto& [quantifier, predicate] = *test.condition;
  const auto is_in_question = [&](const State& state) {
    return holds(predicate, variables, state) != (quantifier == Quantifier::for_all) &&
           (!test.filter || holds(*test.filter, variables, state));
  };
  if (std::ranges::any_of(allowed, is_in_question)) return std::nullopt;

  std::set<Value> values{0};
  for (const Location& location : test.locations) values.insert(location.initial);
  for (const State& base : std::span(allowed).first(std::min(allowed.size(), most_states_tried))) {
    State state = base;
    pin(predicate, variables, state);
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

std::string explain_in_the_model(const Test& test, const results::TestResult& result,
                                 const ModelOptions& options) {
  if (result.racy) {
    const auto race = explain_race(test, options);
    return race ? "Why they race:\n" + describe_graph(harness::graph_of(*race)) : "";
  }
  const auto state = state_in_question(test, result.allowed);
  const auto why =
      state ? explain_state(test, observed_variables(test), *state, options) : std::nullopt;
  if (!why) return "";
  return fmt::format("Why the memory model forbids {}:\n{}",
                     results::describe_state(result.variables, *state),
                     describe_graph(harness::graph_of(*why)));
}

}  // namespace

std::string explain_result(const Test& test, const results::TestResult& result,
                           const results::Environment& environment) {
  std::string text =
      fmt::format("With {}:\n{}\n", describe_target(environment), describe_verdict(result));
  const std::string argument =
      result.status == results::Status::fail
          ? describe_evidence(result)
          : explain_in_the_model(test, result, {.chains = environment.chains});
  const auto hang =
      result.may_hang ? explain_hang(test, {.chains = environment.chains}) : std::nullopt;
  const std::string never_ending =
      hang ? "How it can hang:\n" + describe_graph(harness::graph_of(*hang)) : "";
  for (const std::string& part :
       {describe_histogram(result, environment), argument, never_ending}) {
    if (!part.empty()) text += '\n' + part;
  }
  return results::printable(text);
}

}  // namespace litmus::cli
