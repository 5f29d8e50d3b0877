#include "litmus/program/roster.h"

#include <fmt/core.h>

#include <algorithm>

#include "litmus/limits.h"

namespace litmus::model {
namespace {

// No other invocation can tell what such a one did, so a second just like it shows nothing new.
// A load hoisted out of a branch makes one of every idle invocation.
bool repeats_a_watcher(const Agent& agent, std::span<const Agent> earlier) {
  const auto any_operation = [&](auto holds) {
    return std::ranges::any_of(agent.steps, [&](const Step& step) {
      return step.has_operation() && holds(step.operation);
    });
  };
  if (any_operation([](const Operation& each) { return each.writes(); }) ||
      std::ranges::count(earlier, agent) == 0) {
    return false;
  }
  // What it reads may decide whether it reaches a control barrier. Where two such part ways, one of
  // them also parts from any other invocation of their subgroup, if there is one.
  return std::ranges::none_of(agent.steps, &Step::has_target) ||
         !any_operation(
             [](const Operation& each) { return each.opcode == Opcode::control_barrier; }) ||
         std::ranges::count(earlier, agent.placement, &Agent::placement) > 1;
}

}  // namespace

void Roster::add(Agent& agent) {
  count_barriers(agent);
  if (std::ranges::none_of(agent.steps, &Step::accesses_memory) && !agent.may_loop()) return;
  for (Step& step : agent.steps) {
    if (!step.accesses_memory() || step.operation.storage != StorageClass::workgroup) continue;
    step.operation.location = static_cast<LocationId>(index(step.operation.location) +
                                                      agent.placement.workgroup * workgroup_words_);
  }
  if (repeats_a_watcher(agent, agents_)) return;
  if (agents_.size() == limits::threads) {
    throw LimitExceeded(
        fmt::format("more than {} invocations touch memory or may spin", limits::threads));
  }
  agents_.push_back(agent);
}

void Roster::count_barriers(const Agent& agent) {
  for (Group& group : groups_) {
    own_.clear();
    for (const Step& step : agent.steps) {
      const Operation& operation = step.operation;
      if (operation.opcode != Opcode::control_barrier) continue;
      if (operation.execution_scope >= group.scope) own_.push_back(operation.barrier);
    }
    std::ranges::sort(own_);
    own_.erase(std::unique(own_.begin(), own_.end()), own_.end());
    if (previous_ && share_instance(*previous_, agent.placement, group.scope)) {
      has_divergent_barrier_ = has_divergent_barrier_ || own_ != group.barriers;
    }
    std::swap(group.barriers, own_);
  }
  previous_ = agent.placement;
}

}  // namespace litmus::model
