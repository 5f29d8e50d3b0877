#include "harness/weigh_pass.h"

#include "harness/pipeline.h"

namespace litmus::harness {
namespace {

// A run that is not judged.
Result<Histogram> sample(const Target& target, const Test& test, std::span<const Variable> observed,
                         const GoesOn& goes_on) {
  return program_to_run(test, {}).and_then([&](const Test& runnable) {
    const std::vector<Trial> trials = run_trials(target, runnable, observed, {}, goes_on);
    return trials.back().observation.map([&](const auto&) { return sum_of(trials).histogram; });
  });
}

}  // namespace

results::TestResult weigh_pass(results::TestResult result, const Target& target, const Plan& plan,
                               const Histogram& seen, const GoesOn& goes_on) {
  std::optional<UnprovenAccess> unproven = unproven_access(plan.paths, seen);
  if (unproven && unproven->may_have_run) {
    Result<Histogram> logged = sample(target, plan.paths.marked, plan.paths.variables, goes_on);
    if (!logged) return concluded(std::move(result), logged.error());
    logged->insert(seen.begin(), seen.end());
    unproven = unproven_access(plan.paths, *logged);
  }
  if (unproven) {
    return concluded(std::move(result), {Finding::Kind::never_ran, Finding::Stage::execute,
                                         "the guarded path to `" + unproven->text + "` never ran"});
  }
  return result;
}

TwinRun twin_run_from(results::TestResult result, const Test& twin) {
  Histogram seen;
  if (result.observed) {
    for (const results::Sighting& each : *result.observed) seen[each.state] = each.count;
  }
  return {std::move(result), count_witnesses(twin, observed_variables(twin), seen)};
}

results::TestResult with_twin(results::TestResult pass, const TwinRun& twin) {
  const results::TestResult& ran = twin.result;
  if (ran.status == results::Status::error) {
    Finding finding = ran.finding.value();
    finding.what = "while running its twin " + ran.name + ": " + ran.reason;
    return concluded(std::move(pass), std::move(finding));
  }
  if (ran.status == results::Status::fail) {
    pass.unchecked.push_back("Its twin " + ran.name +
                             " fails, and so gives no confidence: " + ran.reason + '.');
  } else if (ran.status != results::Status::skip) {
    pass.twin = {ran.name, twin.sightings};
  }
  return pass;
}

}  // namespace litmus::harness
