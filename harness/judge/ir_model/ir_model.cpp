#include "harness/judge/ir_model/ir_model.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/ir/text.h"
#include "harness/judge/ir_model/compiled_form.h"
#include "harness/judge/ir_model/translation.h"
#include "litmus/program/specialise.h"
#include "litmus/search/outcomes.h"

namespace litmus::ir_model {
namespace {

model::Rules rules_for(const compiler::Shader& shader, Form form, const ModelOptions& options) {
  const bool is_compiled = form == Form::compiled;
  // The passes widen scopes, which loses no order unless scopes must be equal.
  const bool wants_equal_scopes =
      shader.memory_model == compiler::MemoryModel::opencl && !is_compiled;
  const bool is_opencl = shader.is_kernel();
  return {.model = is_opencl ? MemoryModel::opencl : MemoryModel::vulkan,
          .chains = options.chains || is_opencl,
          .equal_scopes = wants_equal_scopes};
}

std::optional<Finding> judge(const compiler::Shader& shader, const Translation& translation,
                             const Promise& promise) {
  if (translation.has_divergent_barrier) {
    return Finding{Finding::Kind::divergent_barrier, Finding::Stage::compile,
                   "a control barrier that only some of the invocations it gathers can reach"};
  }
  const model::Program& program = translation.program;
  const model::Outcomes outcomes = model::find_outcomes(program, {.listed = program.probes.size(),
                                                                  .variables = promise.observed,
                                                                  .filter = promise.filter,
                                                                  .known = promise.allowed});
  const auto describe = [&](const model::Operation& operation) {
    return compiler::print(shader, *translation.origins[operation.origin]);
  };
  if (outcomes.stray_access) {
    return Finding{
        Finding::Kind::stray_access, Finding::Stage::compile,
        fmt::format("an access outside its memory: `{}`", describe(*outcomes.stray_access))};
  }
  if (outcomes.race) {
    return Finding{Finding::Kind::race, Finding::Stage::compile,
                   fmt::format("a new race between `{}` and `{}`", describe(outcomes.race->first),
                               describe(outcomes.race->second))};
  }
  if (!outcomes.states.empty()) {
    return Finding{Finding::Kind::forbidden_outcome, Finding::Stage::compile, "a new outcome",
                   outcomes.states.front()};
  }
  if (!outcomes.hang.empty() && !promise.may_hang) {
    return Finding{Finding::Kind::hang, Finding::Stage::compile, "an execution that never ends"};
  }
  return std::nullopt;
}

// Whether the programs differ only in that `later` makes accesses available and visible more
// widely. That adds location order, and so no outcome, race or hang. Most passes do no more.
bool adds_only_coherence(const model::Program& earlier, model::Program later) {
  for (std::size_t thread = 0; thread < std::min(earlier.agents.size(), later.agents.size());
       ++thread) {
    const std::vector<model::Step>& steps = earlier.agents[thread].steps;
    if (steps.size() != later.agents[thread].steps.size()) return false;
    for (std::size_t at = 0; at < steps.size(); ++at) {
      const model::Operation& was = steps[at].operation;
      model::Operation& now = later.agents[thread].steps[at].operation;
      now.origin = was.origin;
      if (now.sharing == Sharing::coherent && was.sharing == Sharing::non_private) {
        now.sharing = was.sharing;
        now.domain = was.domain;
      }
      if (now.accesses_memory() && now.sharing != Sharing::atomic) now.scope = was.scope;
      now.domain = std::min(now.domain, was.domain);
    }
  }
  return earlier == later;
}

}  // namespace

std::optional<Finding> Checker::check(const compiler::Shader& shader, Form form,
                                      const generators::Dispatch& dispatch) {
  Translation translation = translate(shader, dispatch);
  translation.program.rules = rules_for(shader, form, promise_.options);
  for (model::Agent& agent : translation.program.agents) {
    if (form == Form::compiled) rejoin_split_atomics(agent);
    if (shader.availability_lowered) leave_availability_to_accesses(agent);
  }
  simplify_memory(translation.program);
  for (const model::Program& passed : last_passed_) {
    if (!translation.has_divergent_barrier && adds_only_coherence(passed, translation.program))
      return std::nullopt;
  }
  std::optional<Finding> finding = judge(shader, translation, promise_);
  if (!finding) last_passed_ = {std::move(last_passed_[1]), std::move(translation.program)};
  return finding;
}

}  // namespace litmus::ir_model
