#include "harness/run/judge.h"

#include "harness/bundled/bundled_compiler.h"
#include "harness/run/audit.h"
#include "harness/run/check.h"
#include "harness/run/verdict.h"
#include "litmus/variables.h"
#include "results/traits.h"

namespace litmus::harness {
namespace {

using generators::Dispatch;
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
    : target_(target),
      bundled_(dynamic_cast<const BundledCompiler*>(target.compiler())),
      route_(route),
      through_(through) {}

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
  Audit audit(prediction, bundled_);
  const Observation observation = observe(prediction, audit);
  record_verdict(test, prediction, observation, audit, result);
  if (evidence == Evidence::leave_out) return;
  // The verdict stands even if the search for its evidence is cut off.
  try {
    if (result.status == Status::fail) record_evidence(prediction, observation, audit, result);
    if (result.status == Status::pass && !observation.exhaustive && !generated.twin.empty()) {
      result.twin = results::Twin{generated.twin, weak_sightings(generated.twin)};
    }
  } catch (const std::exception& error) {
    result.trace.push_back(std::string("(no further evidence: ") + error.what() + ")");
  }
}

Job Judge::job_for(const Test& runnable, std::span<const Variable> observed) const {
  Job job{runnable, observed, route_};
  if (through_ != nullptr) {
    job.rewrite = [this](Dispatch& dispatch) { dispatch.spirv = (*through_)(dispatch.spirv); };
  }
  return job;
}

Observation Judge::observe(const Prediction& prediction, Audit& audit) {
  Job job = job_for(prediction.runnable(), prediction.observed());
  if (bundled_ != nullptr) {
    job.compile = [&](const Dispatch& dispatch) { return audit.compile_and_check(dispatch); };
  }
  if (!job.rewrite) return target_.run(job);

  const auto rewrite_and_check = [&audit, rewrite = job.rewrite](Dispatch& dispatch) {
    rewrite(dispatch);
    audit.check_tool_output(dispatch);
  };
  if (target_.compiler() != nullptr) {
    job.rewrite = rewrite_and_check;
  } else {
    // A device's shader holds thousands of instances, so the model is given one of its own.
    Dispatch single = emit_dispatch(job.runnable, job.observed,
                                    generators::role_orders(job.runnable).front(), route_);
    rewrite_and_check(single);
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
  const Test runnable = generators::make_runnable(test);
  for (const auto& [state, count] : target_.run(job_for(runnable, observed)).histogram) {
    if (holds(test.condition.value().predicate, observed, state)) sightings += count;
  }
  const std::scoped_lock lock(twins_mutex_);
  return twins_.try_emplace(twin, sightings).first->second;
}

}  // namespace litmus::harness
