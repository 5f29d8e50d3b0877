// A filter says which executions the author cares about, but discarding the others could hide a
// fault: Khronos' tests assume even the payload's value. So the filter is used only as far as it is
// needed to keep the program race-free, and every outcome of a race-free program is judged.
#include "harness/plan/plan.h"

#include <fmt/core.h>

#include <algorithm>

#include "generators/shader/emit.h"
#include "harness/attempt.h"

namespace litmus::harness {
namespace {

constexpr Finding::Stage planning = Finding::Stage::plan;

Test without_filter(Test test) {
  test.filter.reset();
  return test;
}

// A guard's control dependency can put an outcome such as load buffering out of a machine's reach,
// so there are guards only where the test races without them.
Result<generators::Runnable> runnable_form(const Test& test, const Analysis& analysis) {
  return generators::make_runnable(analysis.races_unfiltered ? test : without_filter(test));
}

Result<Plan> plan_race_free(const Test& test, Prediction prediction, const ModelOptions& options) {
  auto& [observed, analysis, paths] = prediction;
  Result<generators::Runnable> runnable = runnable_form(test, analysis);
  if (!runnable) return tl::make_unexpected(runnable.error());
  Plan plan{std::move(runnable->test), std::move(runnable->changes), observed, options, test.filter,
            !analysis.allowed.empty()};
  if (test.filter) {
    Analysis whole;
    std::tie(whole, paths) = analyse_paths(without_filter(plan.runnable), observed, options);
    plan.judges_every_execution = !whole.race;
    analysis.hang = whole.hang;
    analysis.allowed_is_cut = whole.allowed_is_cut || (whole.race && analysis.allowed_is_cut);
    if (!whole.race) analysis.allowed = std::move(whole.allowed);
  }
  if (analysis.allowed_is_cut) throw LimitExceeded("the test allows too many final states to list");
  if (analysis.allowed.empty()) {
    return unsupported(
        planning,
        plan.judges_every_execution
            ? "the test has no execution that ends"
            : "the test has no execution that ends, passes its filter and is free of races");
  }
  plan.allowed = std::move(analysis.allowed);
  plan.may_hang = analysis.hang.has_value();
  plan.paths = std::move(paths);
  return plan;
}

}  // namespace

Result<Prediction> predict(const Test& test, const ModelOptions& options) {
  return attempt<Prediction>(planning, [&] {
    Prediction prediction{observed_variables(test)};
    auto& [observed, analysis, paths] = prediction;
    if (test.filter) {
      analysis = analyse(test, observed, options, Races::also_unfiltered);
    } else {
      std::tie(analysis, paths) = analyse_paths(test, observed, options);
    }
    return prediction;
  });
}

results::TestResult with_analysis(results::TestResult result, const Test& test,
                                  std::span<const Variable> observed, const Analysis& analysis) {
  for (const Variable& variable : observed) result.variables.push_back(name_of(test, variable));
  result.allowed = analysis.allowed;
  result.allowed_is_cut = analysis.allowed_is_cut;
  result.condition_holds = analysis.condition_holds;
  result.is_claim = test.condition && test.condition->quantifier != Quantifier::exists;
  result.thin_air = analysis.has_thin_air;
  result.may_hang = analysis.hang.has_value();
  result.racy = analysis.race.has_value();
  return result;
}

Finding finding_of(const Race& race) {
  return {Finding::Kind::race, planning,
          fmt::format("`{}` races with `{}`", race.first, race.second)};
}

bool Plan::passes_filter(const State& state) const {
  return !filter || holds(*filter, observed, state);
}

std::function<bool(const State&)> Plan::race_filter() const {
  if (judges_every_execution) return nullptr;
  return [this](const State& state) { return passes_filter(state); };
}

bool Plan::forbids(const State& state) const {
  return (judges_every_execution || passes_filter(state)) &&
         !std::ranges::binary_search(allowed, state);
}

Result<Plan> make_plan(const Test& test, Prediction prediction, const ModelOptions& options) {
  return attempt<Plan>(planning, [&]() -> Result<Plan> {
    const std::optional<Race> race = prediction.analysis.race;
    if (!race) return plan_race_free(test, std::move(prediction), options);
    if (options.chains || analyse(test, {}, {.chains = true}).race) {
      return tl::make_unexpected(finding_of(*race));
    }
    return unsupported(planning, "needs vulkanMemoryModelAvailabilityVisibilityChains");
  });
}

Result<Test> program_to_run(const Test& test, const ModelOptions& options) {
  return attempt<Test>(planning, [&] {
    const Analysis analysis =
        test.filter ? analyse(test, {}, options, Races::also_unfiltered) : Analysis{};
    return runnable_form(test, analysis).map([](const generators::Runnable& it) {
      return it.test;
    });
  });
}

}  // namespace litmus::harness
