#include "harness/judge/ir_model/ir_model.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/ir/text.h"
#include "generators/shader/values.h"
#include "harness/judge/ir_model/compiled_form.h"
#include "harness/judge/ir_model/translation.h"
#include "litmus/program/simplify_memory.h"
#include "litmus/search/outcomes.h"

namespace litmus::ir_model {
namespace {

using Kind = Finding::Kind;

model::Rules rules_for(const compiler::Shader& shader, Form form, const ModelOptions& options) {
  if (!shader.is_kernel()) return {.chains = options.chains};
  // The passes widen scopes, which loses no order unless scopes must be equal.
  const bool is_before_3_1 = shader.memory_model == compiler::MemoryModel::opencl;
  return {.model = MemoryModel::opencl, .equal_scopes = is_before_3_1 && form == Form::module};
}

Finding broken(Kind kind, std::string what, std::optional<State> state = std::nullopt) {
  return {kind, Finding::Stage::compile, std::move(what), std::move(state)};
}

std::optional<Finding> judge(const compiler::Shader& shader, const Translation& translation,
                             const Promise& promise, std::span<const generators::Probe> probes) {
  std::vector<State> allowed;
  allowed.reserve(promise.allowed.size());
  for (const State& state : promise.allowed) allowed.push_back(generators::words_of(state, probes));
  std::ranges::sort(allowed);
  const model::Outcomes found = find_outcomes(translation.program, {.listed = probes.size(),
                                                                    .variables = promise.observed,
                                                                    .filter = promise.filter,
                                                                    .known = allowed});
  const auto quote = [&](const model::Operation& operation) {
    return fmt::format("`{}`", print(shader, *translation.origins[operation.origin]));
  };
  if (const auto& stray = found.stray_access) {
    return broken(Kind::stray_access, "an access outside its memory: " + quote(*stray));
  }
  if (const auto& race = found.race) {
    return broken(Kind::race, fmt::format("a new race between {} and {}", quote(race->first),
                                          quote(race->second)));
  }
  if (!found.states.empty())
    return broken(Kind::forbidden_outcome, "a new outcome",
                  generators::values_in(found.states[0], probes));
  if (found.hang.empty() || promise.may_hang) return std::nullopt;
  return broken(Kind::hang, "an execution that never ends");
}

// Whether the programs differ only in that `later` makes accesses available and visible more
// widely. That adds location order, and so no outcome, race or hang. Most passes do no more.
bool adds_only_coherence(const model::Program& earlier, model::Program later) {
  if (earlier.agents.size() != later.agents.size()) return false;
  for (std::size_t thread = 0; thread < earlier.agents.size(); ++thread) {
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

// Roles with the same code are copies of it in the shader. Quoting the first copy for them all lets
// the search see that they are alike.
void share_origins(std::vector<model::Agent>& agents) {
  const auto is_copy = [](model::Step copy, const model::Step& original) {
    copy.operation.origin = original.operation.origin;
    return copy == original;
  };
  for (auto agent = agents.begin(); agent != agents.end(); ++agent) {
    const auto first = std::find_if(agents.begin(), agent, [&](const model::Agent& earlier) {
      return std::ranges::equal(agent->steps, earlier.steps, is_copy);
    });
    if (first != agent) agent->steps = first->steps;
  }
}

}  // namespace

std::optional<Finding> Checker::check(const compiler::Shader& shader, Form form,
                                      const generators::Dispatch& dispatch) {
  Translation translation = translate(shader, dispatch);
  if (translation.has_divergent_barrier) {
    return broken(Kind::divergent_barrier,
                  "a control barrier that only some of the invocations it gathers can reach");
  }
  translation.program.rules = rules_for(shader, form, promise_.options);
  for (model::Agent& agent : translation.program.agents) {
    if (form == Form::compiled) rejoin_split_atomics(agent);
    if (shader.availability_lowered) leave_availability_to_accesses(agent);
  }
  simplify_memory(translation.program);
  for (const model::Program& passed : last_passed_) {
    if (adds_only_coherence(passed, translation.program)) return std::nullopt;
  }
  share_origins(translation.program.agents);
  std::optional<Finding> finding = judge(shader, translation, promise_, dispatch.probes);
  if (!finding) last_passed_ = {std::move(last_passed_[1]), std::move(translation.program)};
  return finding;
}

}  // namespace litmus::ir_model
