#include "harness/reduce/modules.h"

#include "harness/emit/written_spins.h"
#include "harness/pipeline.h"

namespace litmus::harness {
namespace {

constexpr unsigned most_passes_over_modules = 10;

double forbidden_per_dispatch(const Plan& plan, const Target& target, const Module& module) {
  const Result<Compiled> compiled =
      target.compiler ? target.compiler->compile(module.dispatch, Stages::checkpoints) : Compiled{};
  const Result<Observation> seen = compiled.and_then(
      [&](const Compiled& code) { return target.executor->execute(module, code); });
  if (!seen) return 0;
  double forbidden = 0;
  auto instances = static_cast<double>(seen->discarded);
  for (const auto& [state, count] : seen->histogram) {
    instances += static_cast<double>(count);
    if (plan.forbids(state)) forbidden += static_cast<double>(count);
  }
  return forbidden == 0 ? 0 : forbidden / instances * module.stress->arrangement.instances();
}

}  // namespace

std::vector<Module> modules_in(const std::optional<Frame>& frame, const Plan& plan,
                               const Target& target) {
  Result<std::vector<Module>> modules =
      emit_all(plan.runnable, plan.observed, target.route, frame, target.subgroup_size);
  if (!modules) throw std::runtime_error(modules.error().what);
  if (frame) {
    WrittenSpins spins = emit_written_spins(plan.runnable, plan.observed, target.route, *frame);
    if (spins.module && *spins.module) modules->push_back(**std::move(spins.module));
  }
  return *std::move(modules);
}

std::optional<FailingModule> find_failing_module(const Plan& plan, const Target& target) {
  std::vector<Module> modules;
  for (Module& each : modules_in(target.executor->frame(), plan, target)) {
    if (Result<Module> sent = transform(target, std::move(each)))
      modules.push_back(*std::move(sent));
  }
  std::optional<FailingModule> worst;
  for (unsigned pass = 0; pass < most_passes_over_modules && !worst; ++pass) {
    for (const Module& module : modules) {
      const double rate = forbidden_per_dispatch(plan, target, module);
      if (rate > (worst ? worst->per_dispatch : 0)) worst = {module, rate};
    }
  }
  return worst;
}

}  // namespace litmus::harness
