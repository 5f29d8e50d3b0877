#include "harness/pipeline.h"

#include <algorithm>

#include "harness/attempt.h"
#include "harness/emit/written_spins.h"
#include "harness/judge/evidence.h"
#include "harness/pace/pace.h"
#include "harness/script_case.h"
#include "harness/weigh_pass.h"
#include "litmus/control_flow.h"
#include "results/traits.h"
#include "results/worth.h"

namespace litmus::harness {
namespace {

using results::Status;
using results::TestResult;

TestResult result_for(const generators::Generated& generated) {
  TestResult result{.name = generated.test.name,
                    .observed = std::vector<results::Sighting>{},
                    .traits = results::traits_of(generated.test),
                    .instructions = results::instruction_count(generated.test)};
  for (const auto& [axis, value] : generated.axes) {
    if (axis != "scope")
      result.traits.emplace_back(axis, value);  // every test has that one already
  }
  return result;
}

// A device's modules hold thousands of instances, so the model is given one of its own, in which to
// see what the tool does.
std::vector<Result<Module>> emit(const Target& target, const Test& runnable,
                                 std::span<const Variable> observed, bool is_paced) {
  std::optional<Frame> frame = target.executor->frame();
  // Whether a spin ends can depend on whose branch comes first.
  if (frame && is_paced) frame->orders_subgroups = std::ranges::any_of(runnable.threads, has_loop);
  std::vector<Result<Module>> modules;
  if (frame && target.tool) modules.push_back(emit_one(runnable, observed, target.route, 1));
  Result<std::vector<Module>> emitted =
      emit_all(runnable, observed, target.route, frame, target.subgroup_size);
  if (!emitted) modules.emplace_back(tl::make_unexpected(emitted.error()));
  if (emitted) std::ranges::move(*emitted, std::back_inserter(modules));
  return modules;
}

Result<Compiled> compile(const Target& target, const Module& module) {
  if (!target.compiler) return Compiled{};
  return attempt<Compiled>(Finding::Stage::compile, [&] {
    return target.compiler->compile(module.dispatch, Stages::checkpoints);
  });
}

Result<Observation> execute(const Target& target, const Module& module, const Compiled& compiled) {
  return attempt<Observation>(Finding::Stage::execute,
                              [&] { return target.executor->execute(module, compiled); });
}

Trial run_trial(const Target& target, Result<Module> emitted) {
  auto module = emitted.and_then([&](Module& m) { return transform(target, std::move(m)); });
  auto compiled = module.and_then([&](const Module& m) { return compile(target, m); });
  auto seen = compiled.and_then([&](const Compiled& c) { return execute(target, *module, c); });
  return {std::move(module), std::move(compiled), std::move(seen)};
}

// Only after a pass, since code that is already wrong may well hang. The new trial is kept only if
// it changes the verdict, so that a twin's counts are all of one kind of stress.
Verdict with_written_spins(Verdict passed, const Target& target, const Plan& plan,
                           std::vector<Trial>& trials) {
  WrittenSpins spins =
      emit_written_spins(plan.runnable, plan.observed, target.route, *target.executor->frame());
  if (spins.module) {
    Trial trial = run_trial(target, *std::move(spins.module));
    if (!trial.observation || failure_in(plan, *trial.observation)) {
      trials.push_back(std::move(trial));
      Verdict verdict = judge(plan, trials);
      verdict.finding->what.insert(0, "with its spins as written: ");
      return verdict;
    }
    const std::string& doubt =
        trial.observation->histogram.empty() ? spins.if_none_ends : spins.if_some_end;
    if (!doubt.empty()) spins.unchecked.push_back(doubt);
  }
  std::ranges::move(spins.unchecked, std::back_inserter(passed.seen->unchecked));
  return passed;
}

TestResult run_once(const Target& target, const generators::Generated& generated, Evidence evidence,
                    const GoesOn& goes_on) {
  const Test& test = generated.test;
  TestResult result = result_for(generated);

  Result<Prediction> prediction = predict(test, target.model_options());
  if (!prediction) return concluded(std::move(result), prediction.error());
  result = with_analysis(std::move(result), test, prediction->observed, prediction->analysis);

  const Result<Plan> plan = make_plan(test, *std::move(prediction), target.model_options());
  if (!plan) return concluded(std::move(result), plan.error());

  std::vector<Trial> trials =
      run_trials(target, plan->runnable, plan->observed, plan->race_filter(), goes_on);
  Verdict verdict = judge(*plan, trials);
  const bool passes_bounded = !verdict.finding && target.executor->frame();
  if (passes_bounded) verdict = with_written_spins(std::move(verdict), target, *plan, trials);
  result = with_verdict(std::move(result), *plan, trials, verdict);

  if (result.status == Status::pass) {
    return weigh_pass(std::move(result), target, *plan, verdict.seen->histogram, goes_on);
  }
  if (result.status != Status::fail || evidence == Evidence::leave_out) return result;
  result = with_evidence(std::move(result), target, *plan, trials, verdict);
  // A device's code cannot be seen, but here the loops' bounds are what made the difference.
  if (passes_bounded) result.symptoms = {"a spin with no bound seems not to wait"};
  if (evidence != Evidence::with_mesa_blame) return result;
  return with_mesa_blame(std::move(result), target, *plan, trials);
}

// A short run may miss a guarded path that the whole time reaches.
TestResult run_paced(const Target& target, const generators::Generated& generated,
                     Evidence evidence, const GoesOn& goes_on) {
  TestResult result = run_once(target, generated, evidence, goes_on);
  if (!goes_on || result.status != Status::inconclusive) return result;
  return run_once(target, generated, evidence, nullptr);
}

TwinRun run_twin(const Target& target, const generators::Generated& twin) {
  const bool is_promising = !target.is_paced || target.twins->is_promising(twin.test);
  TwinPace pace(twin.test, is_promising);
  const GoesOn goes_on = std::bind_front(&TwinPace::goes_on, &pace);
  TwinRun run = twin_run_from(
      run_paced(target, twin, Evidence::gather, target.is_paced ? goes_on : nullptr), twin.test);
  run.dispatches = pace.dispatches_needed();
  const bool has_shown = run.sightings != 0;
  if (has_shown || (is_promising && run.result.status == Status::pass))
    target.twins->learn(twin.test, has_shown);
  return run;
}

TwinRun twin_named(const Target& target, const std::string& name) {
  return target.twins->run_of(name,
                              [&] { return run_twin(target, generators::generate(name).value()); });
}

}  // namespace

TestResult run_test(const Target& target, const generators::Generated& generated,
                    Evidence evidence) {
  if (!target.executor->frame()) return run_once(target, generated, evidence, nullptr);
  if (generated.is_twin) return twin_named(target, generated.test.name).result;
  if (generated.twin.empty())
    return run_paced(target, generated, evidence,
                     target.is_paced ? fixed_pace(generated.test) : nullptr);

  // A pace follows the twin. Without one, only a pass needs it.
  std::optional<TwinRun> twin;
  if (target.is_paced) twin = twin_named(target, generated.twin);
  TestResult result =
      run_paced(target, generated, evidence, twin ? pace_after(*twin, generated.test) : nullptr);
  if (result.status != Status::pass) return result;
  return with_twin(std::move(result), twin ? *twin : twin_named(target, generated.twin));
}

std::vector<Trial> run_trials(const Target& target, const Test& runnable,
                              std::span<const Variable> observed,
                              const decltype(Module::filter)& filter, const GoesOn& goes_on) {
  std::vector<Trial> trials;
  for (Result<Module>& emitted : emit(target, runnable, observed, goes_on != nullptr)) {
    if (emitted) std::tie(emitted->filter, emitted->goes_on) = std::tie(filter, goes_on);
    trials.push_back(run_trial(target, std::move(emitted)));
    if (!trials.back().observation) break;
  }
  return trials;
}

Result<Module> transform(const Target& target, Module module) {
  if (!target.tool) return module;
  return attempt<Module>(Finding::Stage::transform, [&] {
    module.dispatch.spirv = (*target.tool)(module.dispatch.spirv);
    module.is_transformed = true;
    return std::move(module);
  });
}

TestResult run_case(const Target& target, const Case& given, Evidence evidence,
                    const SearchProgress& progress) {
  const auto run = [&](const auto& loaded) { return run_test(target, loaded, evidence); };
  TestResult result = given.read_script
                          ? run_script_case(target, given, {.progress = progress}, evidence).result
                          : with_loaded(given, run);
  if (result.status == Status::pass && target.executor->frame())
    result.worth = results::worth_of(result.twin);
  if (!result.observed) result.observed.emplace();
  return result;
}

}  // namespace litmus::harness
