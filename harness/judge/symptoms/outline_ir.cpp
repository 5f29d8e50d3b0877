#include <algorithm>
#include <map>

#include "harness/judge/ir_model/address_space.h"
#include "harness/judge/ir_model/translation.h"
#include "harness/judge/symptoms/outline_code.h"
#include "harness/judge/symptoms/sources.h"

namespace litmus::symptoms {
namespace {

std::optional<Effect> effect_of_step(const model::Step& step) {
  const Value* operand = std::get_if<Value>(step.operands.data());
  const Value* expected = std::get_if<Value>(&step.operands[1]);
  if (!step.operation.writes() || operand == nullptr || expected == nullptr) return std::nullopt;
  return effect_of([&](Value old) {
    if (step.kind == model::Step::Kind::compare_exchange) return old == *expected ? *operand : old;
    return step.operation.reads() ? step.function(old, *operand, 0) : *operand;
  });
}

Outline outline_of(const model::Agent& agent, const std::map<LocationId, Word>& words) {
  Outline outline;
  for (model::StepId at = 0; at < agent.steps.size(); ++at) {
    const model::Step& step = agent.steps[at];
    if (!step.has_operation()) continue;
    Action& action = outline.actions.emplace_back(Action{step.operation, {}, effect_of_step(step)});
    const auto word = words.find(step.operation.location);
    if (step.accesses_memory() && step.has_fixed_address() && word != words.end())
      action.word = word->second;
    action.is_in_loop = std::any_of(
        agent.steps.begin() + at, agent.steps.end(),
        [&](const model::Step& each) { return each.has_target() && each.target <= at; });
  }
  return outline;
}

}  // namespace

// The translation has an agent only for each invocation that touches memory. So which is which can
// be told only if there are as many as sources.
std::vector<Outline> outlines_of(const compiler::Shader& code, const generators::Dispatch& dispatch,
                                 std::span<const Source> sources) {
  const std::vector<model::Agent> agents = ir_model::translate(code, dispatch).program.agents;
  if (agents.size() != sources.size()) return {};
  const ir_model::AddressSpace space(code, dispatch);
  std::map<LocationId, Word> words;
  for (const Word& word : words_of(sources)) {
    words[space.location_of({static_cast<generators::MemoryId>(word.memory),
                             static_cast<std::uint32_t>(word.offset)})] = word;
  }
  std::vector<Outline> outlines;
  for (const Source& source : sources) {
    const auto rank = std::ranges::count_if(sources, [&](const Source& other) {
      return std::pair(other.invocation.workgroup, other.invocation.local) <
             std::pair(source.invocation.workgroup, source.invocation.local);
    });
    outlines.push_back(outline_of(agents[rank], words));
  }
  return outlines;
}

}  // namespace litmus::symptoms
