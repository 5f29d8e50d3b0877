#include "harness/run/judge.h"

#include "harness/run/check.h"
#include "harness/run/verdict.h"
#include "litmus/variables.h"
#include "results/traits.h"

namespace litmus::harness {
namespace {

using results::Status;
using results::TestResult;

std::vector<results::Trait> traits_of(const generators::Generated& generated) {
  std::vector<results::Trait> traits = results::traits_of(generated.test);
  for (const auto& [axis, value] : generated.axes) {
    if (axis != "scope") traits.emplace_back(axis, value);  // every test has that one already
  }
  return traits;
}

}  // namespace

Judge::Judge(Target& target, generators::Route route, process::Through* through)
    : target_(target), route_(route), through_(through) {}

TestResult Judge::judge(const Case& given, Evidence evidence) {
  TestResult result = with_loaded(given, [&](const generators::Generated& loaded,
                                             TestResult& open) { decide(loaded, evidence, open); });
  if (!result.observed) result.observed.emplace();
  return result;
}

TestResult Judge::judge(const Test& test, Evidence evidence) {
  TestResult result{.name = test.name};
  catching_into(result, [&] { decide({.test = test}, evidence, result); });
  return result;
}

void Judge::decide(const generators::Generated& generated, Evidence evidence, TestResult& result) {
  const Test& test = generated.test;
  result.traits = traits_of(generated);
  result.instructions = results::instruction_count(test);

  const std::vector<Variable> observed = observed_variables(test);
  const Analysis analysis = analyse(test, observed, model_options());
  record_analysis(test, observed, analysis, result);
  if (analysis.race) {
    if (model_options().chains || analyse(test, observed, {.chains = true}).race) return;
    throw generators::Unsupported("needs vulkanMemoryModelAvailabilityVisibilityChains");
  }

  const Prediction prediction(test, observed, analysis, model_options());
  const Observation observation = observe(prediction.runnable(), observed);
  record_verdict(test, prediction, observation, result);
  if (evidence == Evidence::leave_out) return;
  // The verdict stands even if the search for its evidence is cut off.
  try {
    if (result.status == Status::fail) record_evidence(prediction, observation, result);
    if (result.status == Status::pass && !observation.exhaustive && !generated.twin.empty()) {
      result.twin = results::Twin{generated.twin, weak_sightings(generated.twin)};
    }
  } catch (const std::exception& error) {
    result.trace.push_back(std::string("(no further evidence: ") + error.what() + ")");
  }
}

Observation Judge::observe(const Test& runnable, std::span<const Variable> observed) {
  Job job{runnable, observed, route_};
  if (through_ != nullptr) {
    job.rewrite = [&](generators::Dispatch& dispatch) {
      dispatch.spirv = (*through_)(dispatch.spirv);
    };
  }
  return target_.run(job);
}

std::uint64_t Judge::weak_sightings(const std::string& twin) {
  {
    const std::scoped_lock lock(twins_mutex_);
    if (const auto known = twins_.find(twin); known != twins_.end()) return known->second;
  }
  const Test test = generators::generate(twin).value().test;
  const std::vector<Variable> observed = observed_variables(test);
  std::uint64_t sightings = 0;
  for (const auto& [state, count] : observe(generators::make_runnable(test), observed).histogram) {
    if (holds(test.condition.value().predicate, observed, state)) sightings += count;
  }
  const std::scoped_lock lock(twins_mutex_);
  return twins_.try_emplace(twin, sightings).first->second;
}

}  // namespace litmus::harness
