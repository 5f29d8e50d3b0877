#include "harness/run/judge.h"

#include "harness/bundled/bundled_compiler.h"
#include "harness/run/audit.h"
#include "harness/run/catching.h"
#include "harness/run/guarded_paths.h"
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
  if (result.status == Status::pass) weigh_pass(generated, prediction, observation, result);
  if (result.status == Status::fail && evidence == Evidence::gather) {
    record_evidence(prediction, observation, audit, result);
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
  Observation observation;
  try {
    run_audited(prediction, audit, observation);
  } catch (const std::exception& error) {
    if (shows_failure(prediction, observation, audit)) return observation;
    // Otherwise a tool could turn a test into a skip by writing what nothing here can read.
    const bool is_skip = dynamic_cast<const generators::Unsupported*>(&error) != nullptr;
    if (is_skip && audit.gap()) throw std::runtime_error(*audit.gap());
    throw;
  }
  return observation;
}

void Judge::run_audited(const Prediction& prediction, Audit& audit, Observation& observation) {
  Job job = job_for(prediction.runnable(), prediction.observed());
  if (bundled_ != nullptr) {
    job.compile = [&](const Dispatch& dispatch) { return audit.compile_and_check(dispatch); };
  }
  const auto rewrite_and_check = [&audit, rewrite = job.rewrite](Dispatch& dispatch) {
    rewrite(dispatch);
    audit.check_tool_output(dispatch);
  };
  if (through_ != nullptr && target_.compiler() != nullptr) {
    job.rewrite = rewrite_and_check;
  } else if (through_ != nullptr) {
    // A device's shader holds thousands of instances, so the model is given one of its own.
    Dispatch single = emit_dispatch(job.runnable, job.observed,
                                    generators::role_orders(job.runnable).front(), route_);
    rewrite_and_check(single);
  }
  target_.run(job, observation);
}

Histogram Judge::sample(const Test& runnable, std::span<const Variable> observed) {
  Observation observation;
  target_.run(job_for(runnable, observed), observation);
  return std::move(observation.histogram);
}

void Judge::weigh_pass(const generators::Generated& generated, const Prediction& prediction,
                       const Observation& observation, TestResult& result) {
  const auto never_run =
      access_never_run(prediction, observation.histogram, std::bind_front(&Judge::sample, this));
  if (never_run) {
    result.status = Status::inconclusive;
    result.reason = "the guarded path to `" + *never_run + "` never ran";
  } else if (!observation.exhaustive && !generated.twin.empty()) {
    result.twin = results::Twin{generated.twin, weak_sightings(generated.twin)};
  }
}

std::uint64_t Judge::weak_sightings(const std::string& twin) {
  {
    const std::scoped_lock lock(twins_mutex_);
    if (const auto known = twins_.find(twin); known != twins_.end()) return known->second;
  }
  const Test test = generators::generate(twin).value().test;
  const std::vector<Variable> observed = observed_variables(test);
  std::uint64_t sightings = 0;
  try {
    sightings = count_witnesses(test, observed, sample(generators::make_runnable(test), observed));
  } catch (const generators::Unsupported&) {
    return 0;
  } catch (const std::runtime_error& error) {
    throw std::runtime_error("while running its twin " + twin + ": " + error.what());
  }
  const std::scoped_lock lock(twins_mutex_);
  return twins_.try_emplace(twin, sightings).first->second;
}

}  // namespace litmus::harness
