#include "harness/judge/evidence.h"

#include <fmt/format.h>

#include "compiler/agx/encoding.h"
#include "compiler/ir/text.h"
#include "generators/shader/values.h"
#include "harness/judge/blame_nir.h"
#include "harness/judge/name_trace.h"
#include "harness/judge/symptoms/symptoms.h"
#include "results/line_diff.h"

namespace litmus::harness {
namespace {

// Without offsets, which every line after a change would differ in.
std::string listing(const Executable& code) {
  std::string text;
  for (const agx::Decoded& each : agx::decode_program(code.launch.main))
    text += agx::print(each.instruction) + '\n';
  return text;
}

// The first stage is the front end's output.
std::optional<results::Blame> blame_ir_pass(const Plan& plan, const Module& module,
                                            const Compiled& compiled) {
  ir_model::Checker checker(promise_of(plan));
  const compiler::Shader* before = nullptr;
  for (const auto& [pass, after] : compiled.ir_stages) {
    if (checker.check(after, before ? ir_model::Form::compiled : ir_model::Form::module,
                      module.dispatch)) {
      if (before == nullptr)
        return results::Blame{fmt::format("{}, or the module given to it", pass)};
      return results::Blame{pass, results::line_diff(print(*before), print(after))};
    }
    before = &after;
  }
  return std::nullopt;
}

std::optional<results::Blame> blame_machine_pass(Executor& executor, const Plan& plan,
                                                 const Module& module, const Compiled& compiled) {
  const Executable* before = nullptr;
  for (const auto& [pass, after] : compiled.machine_stages) {
    if (const auto seen = executor.execute(module, {after}); seen && failure_in(plan, *seen)) {
      if (before == nullptr) return results::Blame{pass};
      return results::Blame{pass, results::line_diff(listing(*before), listing(after))};
    }
    before = &after;
  }
  return std::nullopt;
}

// The first stage that breaks the test, if that can be told. The IR of every module comes first.
std::optional<results::Blame> blame(const Target& target, const Plan& plan,
                                    std::span<const Trial> trials) {
  std::optional<results::Blame> blamed;
  for (const bool in_ir : {true, false}) {
    for (const auto& [module, compiled, observation] : trials) {
      if (blamed || !compiled || compiled->ir_stages.empty()) continue;
      const Compiled all = target.compiler->compile(module->dispatch, Stages::all).value();
      blamed = in_ir ? blame_ir_pass(plan, *module, all)
                     : blame_machine_pass(*target.executor, plan, *module, all);
    }
  }
  return blamed;
}

}  // namespace

results::Graph graph_of(const Explanation& explanation) {
  results::Graph graph{.reasons = explanation.reasons};
  for (const auto& [label, thread, instruction, effect] : explanation.events) {
    graph.events.push_back({thread, fmt::format("{}: {}", label, instruction), effect});
  }
  for (const auto& [from, to, relation, is_marked] : explanation.edges) {
    graph.edges.push_back({from, to, std::string(name_of(relation)), is_marked});
  }
  return graph;
}

results::TestResult with_evidence(results::TestResult result, const Target& target,
                                  const Plan& plan, std::span<const Trial> trials,
                                  const Verdict& verdict) {
  // The verdict and the other parts stand even if the search for one part is cut off.
  const auto gather = [&](const char* part, const auto& search) {
    try {
      search();
    } catch (const std::exception& error) {
      result.trace.push_back(fmt::format("(no {}: {})", part, error.what()));
    }
  };
  std::optional<State> forbidden = verdict.finding->state;
  gather("trace", [&] {
    for (const auto& [module, compiled, seen] : trials) {
      if (!forbidden || !seen || !compiled->code || module->stress ||
          !seen->histogram.contains(*forbidden))
        continue;
      result.trace = target.executor->trace_to(
          *compiled->code, generators::words_of(*forbidden, module->dispatch.probes));
      result.role_order = module->role_order;
      break;
    }
  });
  gather("names in the trace", [&] {
    for (const auto& [module, compiled, seen] : trials) {
      if (!compiled || !compiled->code || module->stress || module->role_order != result.role_order)
        continue;
      result.trace = in_test_names(result.trace, plan, *compiled->code);
      break;
    }
  });
  gather("blame", [&] {
    const bool is_the_tool =
        verdict.in_model && verdict.in_model->stage == Finding::Stage::transform;
    result.blame =
        is_the_tool ? results::Blame{"the --through command"} : blame(target, plan, trials);
  });
  result.symptoms = symptoms_of(target, plan, trials, verdict);
  if (!forbidden && verdict.in_model) forbidden = verdict.in_model->state;
  gather("cycle", [&] {
    if (!forbidden) return;
    const auto why = explain_state(plan.runnable, plan.observed, *forbidden, plan.options);
    if (why) result.graph = graph_of(*why);
  });
  return result;
}

results::TestResult with_mesa_blame(results::TestResult result, const Target& target,
                                    const Plan& plan, std::span<const Trial> trials) {
  const auto failed = std::ranges::find_if(trials, [&](const Trial& trial) {
    return trial.observation && failure_in(plan, *trial.observation);
  });
  if (result.blame || !target.compiler || failed == trials.end()) return result;
  return with_nir_blame(std::move(result), *target.compiler, [&](const Observer& observe) {
    const Result<Observation> seen = observe(0, *failed->module);
    return seen ? failure_in(plan, *seen) : seen.error();
  });
}

}  // namespace litmus::harness
