#include "harness/weigh_pass.h"

#include "harness/pipeline.h"

namespace litmus::harness {
namespace {

// A run that is not judged.
Result<Histogram> sample(const Target& target, const Test& test,
                         std::span<const Variable> observed) {
  return program_to_run(test, {}).and_then([&](const Test& runnable) {
    const std::vector<Trial> trials = run_trials(target, runnable, observed);
    return trials.back().observation.map([&](const auto&) { return sum_of(trials).histogram; });
  });
}

Result<std::uint64_t> weak_sightings(const Target& target, const std::string& twin) {
  if (const auto known = target.twins->find(twin)) return *known;
  const Test test = generators::generate(twin).value().test;
  const std::vector<Variable> observed = observed_variables(test);
  Result<Histogram> seen = sample(target, test, observed);
  if (seen) return target.twins->keep(twin, count_witnesses(test, observed, *seen));
  if (seen.error().kind == Finding::Kind::unsupported) return 0;
  seen.error().what.insert(0, "while running its twin " + twin + ": ");
  return tl::make_unexpected(seen.error());
}

}  // namespace

results::TestResult weigh_pass(results::TestResult result, const Target& target, const Plan& plan,
                               const Histogram& seen, const std::string& twin) {
  std::optional<UnprovenAccess> unproven = unproven_access(plan.paths, seen);
  if (unproven && unproven->may_have_run) {
    Result<Histogram> logged = sample(target, plan.paths.marked, plan.paths.variables);
    if (!logged) return concluded(std::move(result), logged.error());
    logged->insert(seen.begin(), seen.end());
    unproven = unproven_access(plan.paths, *logged);
  }
  if (unproven) {
    return concluded(std::move(result), {Finding::Kind::never_ran, Finding::Stage::execute,
                                         "the guarded path to `" + unproven->text + "` never ran"});
  }
  if (twin.empty() || !target.executor->frame()) return result;
  const Result<std::uint64_t> sightings = weak_sightings(target, twin);
  if (!sightings) return concluded(std::move(result), sightings.error());
  result.twin = {twin, *sightings};
  return result;
}

}  // namespace litmus::harness
