#include "harness/judge/symptoms/symptoms.h"

#include <fmt/core.h>

#include <algorithm>

#include "harness/attempt.h"
#include "harness/compile/bundled/bundled_compiler.h"
#include "harness/judge/symptoms/align.h"
#include "harness/judge/symptoms/compare.h"
#include "harness/judge/symptoms/outline_code.h"
#include "harness/judge/symptoms/sources.h"
#include "harness/script/run/run_script.h"
#include "harness/script/run/through.h"

namespace litmus::harness {
namespace {

using symptoms::Intent;
using symptoms::Outline;
using symptoms::Source;
using symptoms::Symptom;
using Sentences = std::vector<std::string>;

constexpr std::size_t most_symptoms = 6;

bool lets_in_failure(const Plan& plan, std::size_t thread, const Intent& access,
                     std::optional<Opcode> becomes) {
  Test weaker = plan.runnable;
  std::vector<Instruction>& code = weaker.threads[thread].instructions;
  Instruction& changed = code[access.index.value()];
  if (becomes == Opcode::load) {
    changed.semantics = changed.semantics.acquire_half();
  } else if (becomes == Opcode::store) {
    changed.semantics.order = changed.semantics.releases() ? Order::release : Order::relaxed;
    changed.semantics.make_visible = false;
  }
  // An atomic that is deleted leaves its barriers behind.
  changed.opcode = becomes.value_or(Opcode::memory_barrier);
  if (!becomes && changed.semantics.order == Order::relaxed)
    code.erase(code.begin() + (&changed - code.data()));
  const Analysis analysis = analyse(weaker, plan.observed, plan.options);
  return analysis.race || (analysis.hang && !plan.may_hang) ||
         std::ranges::any_of(analysis.allowed,
                             [&](const State& each) { return plan.forbids(each); });
}

// As when a store to one component of a vector rewrites the others.
void add_extra_writes(std::span<const Source> sources, const Source& own, const Outline& code,
                      std::vector<Symptom>& found) {
  for (const symptoms::Action& action : code.actions) {
    const auto is_there = [&](const Intent& each) { return each.word == action.word; };
    const auto writes_it = [&](const Intent& each) {
      return is_there(each) && each.operation.writes();
    };
    if (!action.word || action.operation.opcode != Opcode::store ||
        std::ranges::any_of(own.intents, writes_it))
      continue;
    for (const Source& other : sources) {
      const auto named = std::ranges::find_if(other.intents, [&](const Intent& each) {
        return is_there(each) && !each.location.empty();
      });
      if (named == other.intents.end()) continue;
      found.push_back(
          {symptoms::Change::extra_write,
           fmt::format("{}'s store of {} is not in the source", own.name, named->location)});
      return;
    }
  }
}

// Without a plan, only what needs no second opinion from the model.
Sentences describe_changes(std::span<const Source> sources, std::span<const Outline> outlines,
                           const Plan* plan) {
  std::vector<Symptom> found;
  for (std::size_t thread = 0; thread < outlines.size(); ++thread) {
    const symptoms::Aligned aligned{sources[thread], outlines[thread],
                                    align(sources[thread].intents, outlines[thread].actions)};
    symptoms::Matters matters;
    if (plan != nullptr) {
      matters = std::bind_front(lets_in_failure, std::cref(*plan), thread);
      add_extra_writes(sources, sources[thread], outlines[thread], found);
    }
    std::ranges::move(compare_accesses(aligned, matters), std::back_inserter(found));
    std::ranges::move(compare_order(aligned), std::back_inserter(found));
  }
  std::ranges::stable_sort(found, {}, &Symptom::change);
  // Each kind of change has its turn before any has a second.
  std::vector<std::pair<std::ptrdiff_t, std::string>> turns;
  for (auto each = found.begin(); each != found.end(); ++each) {
    if (std::ranges::count(found.begin(), each, each->text, &Symptom::text) == 0)
      turns.emplace_back(std::ranges::count(found.begin(), each, each->change, &Symptom::change),
                         each->text);
  }
  std::ranges::stable_sort(turns, {}, [](const auto& each) { return each.first; });
  Sentences sentences;
  for (auto& [turn, text] : turns) {
    if (sentences.size() < most_symptoms) sentences.push_back(std::move(text));
  }
  return sentences;
}

std::vector<Outline> outlines_of_output(const generators::Dispatch& output,
                                        std::span<const Source> sources) {
  if (output.stage == ShaderStage::compute && output.memory_model != MemoryModel::opencl)
    return outlines_of(script::lower_output(output).value().workload, sources);
  return outlines_of(translate(output).value(), output, sources);
}

std::vector<Outline> outlines_of_compiled(const Compiled& compiled,
                                          const generators::Dispatch& dispatch,
                                          std::span<const Source> sources) {
  return compiled.code ? outlines_of(*compiled.code, sources)
                       : outlines_of(compiled.nir.value(), dispatch, sources);
}

// The verdict stands without them.
Sentences unless_stopped(const auto& search) {
  return attempt<Sentences>(Finding::Stage::execute, search).value_or(Sentences());
}

}  // namespace

Sentences symptoms_of(const Target& target, const Plan& plan, std::span<const Trial> trials,
                      const Verdict& verdict) {
  const bool is_the_tool = verdict.in_model && verdict.in_model->stage == Finding::Stage::transform;
  const auto failed = std::ranges::find_if(trials, [&](const Trial& trial) {
    if (!trial.module || trial.module->stress) return false;
    if (is_the_tool) return trial.module->role_order == verdict.in_model->role_order;
    return target.compiler && trial.observation && failure_in(plan, *trial.observation);
  });
  if (failed == trials.end()) return {};
  return unless_stopped([&] {
    const generators::Dispatch& dispatch = failed->module->dispatch;
    const std::vector<Source> sources = symptoms::sources_of(
        plan.runnable, plan.observed,
        target.executor->frame() ? generators::usual_subgroup_size : target.subgroup_size);
    std::vector<Outline> outlines =
        is_the_tool ? outlines_of_output(dispatch, sources)
                    : outlines_of_compiled(*failed->compiled, dispatch, sources);
    for (Outline& each : outlines) each.hangs = verdict.finding->kind == Finding::Kind::hang;
    return describe_changes(sources, outlines, &plan);
  });
}

Sentences symptoms_of(const Target& target, const script::Script& script,
                      const script::Answer& answer, Finding::Stage stage) {
  const bool is_the_tool = stage == Finding::Stage::transform;
  if (script.runs.size() != 1 || stage <= Finding::Stage::plan || !(is_the_tool || target.compiler))
    return {};
  return unless_stopped([&] {
    const std::vector<Source> sources = symptoms::sources_of(answer.lowered);
    const script::Script sent = target.tool ? transformed(script, *target.tool) : script;
    if (is_the_tool) {
      const operational::Workload output = lower_script(sent).value().workload;
      // Then no invocation is the one that it was.
      if (output.dispatches.front().workgroup_size !=
          answer.lowered.workload.dispatches.front().workgroup_size)
        return Sentences{"the workgroup has another size"};
      return describe_changes(sources, outlines_of(output, sources), nullptr);
    }
    const generators::Dispatch dispatch = dispatch_for(sent, 0).value();
    const Compiled compiled = target.compiler->compile(dispatch, Stages::checkpoints).value();
    return describe_changes(sources, outlines_of_compiled(compiled, dispatch, sources), nullptr);
  });
}

}  // namespace litmus::harness
