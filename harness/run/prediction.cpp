// A filter says which executions the author cares about, but discarding the others could hide a
// fault: Khronos' tests assume even the payload's value. So the filter is used only as far as it is
// needed to keep the program race-free, and every outcome of a race-free program is judged.
#include "harness/run/prediction.h"

#include <fmt/format.h>

#include <algorithm>

#include "generators/shader/emit.h"
#include "litmus/variables.h"

namespace litmus::harness {

Test without_filter(Test test) {
  test.filter.reset();
  return test;
}

Test program_to_run(const Test& test, const ModelOptions& options) {
  const Test unfiltered = without_filter(test);
  const bool needs_guards = test.filter && analyse(unfiltered, {}, options).race;
  return generators::make_runnable(needs_guards ? test : unfiltered);
}

Prediction::Prediction(const Test& test, std::vector<Variable> observed, const Analysis& filtered,
                       const ModelOptions& options)
    : observed_(std::move(observed)), options_(options), filter_(test.filter) {
  runnable_ = program_to_run(test, options);
  judged_ = filter_ ? analyse(without_filter(is_guarded() ? runnable_ : test), observed_, options)
                    : filtered;
  if (judged_.race) {
    judges_every_execution_ = false;
    judged_.allowed = filtered.allowed;
    judged_.allowed_is_cut = filtered.allowed_is_cut;
  }
  if (judged_.allowed_is_cut) throw LimitExceeded("the test allows too many final states to list");
  if (judged_.allowed.empty()) {
    throw generators::Unsupported(
        judges_every_execution_ ? "the test has no execution that ends"
                                : "the test has no execution that ends, passes its filter and is "
                                  "free of races");
  }
}

bool Prediction::passes_filter(const State& state) const {
  return !filter_ || holds(*filter_, observed_, state);
}

bool Prediction::forbids(const State& state) const {
  return (judges_every_execution_ || passes_filter(state)) &&
         !std::ranges::binary_search(judged_.allowed, state);
}

void record_analysis(const Test& test, const std::vector<Variable>& observed,
                     const Analysis& analysis, results::TestResult& result) {
  for (const Variable& variable : observed) result.variables.push_back(name_of(test, variable));
  result.allowed = analysis.allowed;
  result.allowed_is_cut = analysis.allowed_is_cut;
  result.condition_holds = analysis.condition_holds;
  result.is_claim = test.condition && test.condition->quantifier != Quantifier::exists;
  result.thin_air = analysis.has_thin_air;
  result.may_hang = analysis.hang.has_value();
  result.racy = analysis.race.has_value();
  if (const auto& race = analysis.race) {
    result.status = results::Status::racy;
    result.reason = fmt::format("`{}` races with `{}`", race->first, race->second);
  }
}

}  // namespace litmus::harness
