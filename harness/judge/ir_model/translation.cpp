#include "harness/judge/ir_model/translation.h"

#include <fmt/core.h>

#include <algorithm>

#include "generators/shader/lowering/thread_map.h"
#include "harness/judge/ir_model/lower_shader.h"
#include "litmus/limits.h"
#include "litmus/program/specialise.h"

namespace litmus::ir_model {
namespace {

constexpr std::size_t most_invocations = std::size_t{1} << 18;

Word invocations_in_group(const compiler::Shader& shader, const generators::Dispatch& dispatch) {
  switch (shader.stage) {
    case compiler::ShaderStage::compute: break;
    case compiler::ShaderStage::fragment: return generators::quad_lanes;
  }
  return dispatch.workgroup_size.x;
}

// Sets the inputs of one member of a workgroup or of a quad.
Placement begin_invocation(const compiler::Shader& shader, const generators::Dispatch& dispatch,
                           Word group, Word member, std::span<Value> inputs) {
  using compiler::Input;
  const auto set = [&](Input input, Word word) {
    inputs[compiler::slot(input)] = static_cast<Value>(word);
  };
  set(Input::subgroup_lane, member % compiler::subgroup_size);
  switch (shader.stage) {
    case compiler::ShaderStage::compute: {
      const auto [width, height, depth] = shader.workgroup_size;
      set(Input::local_id_x, member % width);
      set(Input::local_id_y, member / width % height);
      set(Input::local_id_z, member / width / height);
      set(Input::workgroup_id_x, group);
      set(Input::workgroups_x, dispatch.workgroups.x);
      set(Input::workgroups_y, 1);
      set(Input::workgroups_z, 1);
      set(Input::local_index, member);
      set(Input::subgroup_id, member / compiler::subgroup_size);
      break;
    }
    case compiler::ShaderStage::fragment: {
      const std::vector<std::uint8_t>& coverage = dispatch.quad_coverage;
      set(Input::pixel_x, 2 * group + member % 2);
      set(Input::pixel_y, member / 2);
      set(Input::began_as_helper, group < coverage.size() ? ~coverage[group] >> member & 1 : 0);
      break;
    }
  }
  // A quad counts as a workgroup, so that this scope is never taken to cover two.
  return {member / compiler::subgroup_size, group};
}

// No other invocation can tell what such a one did, so a second just like it shows nothing new.
// A load hoisted out of a branch makes one of every idle invocation.
bool repeats_a_watcher(const model::Agent& agent, std::span<const model::Agent> earlier) {
  const auto any_operation = [&](auto holds) {
    return std::ranges::any_of(agent.steps, [&](const model::Step& step) {
      return step.has_operation() && holds(step.operation);
    });
  };
  if (any_operation([](const model::Operation& each) { return each.writes(); }) ||
      std::ranges::count(earlier, agent) == 0) {
    return false;
  }
  // What it reads may decide whether it reaches a control barrier. Where two such part ways, one of
  // them also parts from any other invocation of their subgroup, if there is one.
  return std::ranges::none_of(agent.steps, &model::Step::has_target) ||
         !any_operation(
             [](const model::Operation& each) { return each.opcode == Opcode::control_barrier; }) ||
         std::ranges::count(earlier, agent.placement, &model::Agent::placement) > 1;
}

// Checks that invocations which a control barrier gathers all have it in their code.
class BarrierCensus {
 public:
  // Those of one subgroup, and of one workgroup, must come one after the other.
  void add(const model::Agent& agent) {
    for (Group& group : groups_) {
      own_.clear();
      for (const model::Step& step : agent.steps) {
        const model::Operation& operation = step.operation;
        if (operation.opcode != Opcode::control_barrier) continue;
        if (operation.execution_scope >= group.scope) own_.push_back(operation.barrier);
      }
      std::ranges::sort(own_);
      own_.erase(std::unique(own_.begin(), own_.end()), own_.end());
      if (previous_ && share_instance(*previous_, agent.placement, group.scope)) {
        is_uniform_ = is_uniform_ && own_ == group.barriers;
      }
      std::swap(group.barriers, own_);
    }
    previous_ = agent.placement;
  }

  bool is_uniform() const { return is_uniform_; }

 private:
  struct Group {
    Scope scope = Scope::subgroup;
    std::vector<BarrierId> barriers;
  };

  std::array<Group, 2> groups_{Group{Scope::subgroup}, Group{Scope::workgroup}};
  std::optional<Placement> previous_;
  std::vector<BarrierId> own_;
  bool is_uniform_ = true;
};

}  // namespace

Translation translate(const compiler::Shader& shader, const generators::Dispatch& dispatch) {
  const Word group_size = invocations_in_group(shader, dispatch);
  if (std::size_t{group_size} * dispatch.workgroups.x > most_invocations) {
    throw LimitExceeded(fmt::format("the dispatch has more than {} invocations", most_invocations));
  }

  const AddressSpace space(shader, dispatch);
  LoweredShader code = lower_shader(shader, space);
  model::Specialiser specialiser(code.agent, space.initial_values());
  model::Program program{.memory = space.initial_values()};
  BarrierCensus census;
  for (Word group = 0; group < dispatch.workgroups.x; ++group) {
    for (Word member = 0; member < group_size; ++member) {
      std::array<Value, input_count> inputs{};
      model::Agent& agent =
          specialiser.run(begin_invocation(shader, dispatch, group, member, inputs), inputs);
      census.add(agent);
      if (std::ranges::none_of(agent.steps, &model::Step::accesses_memory) && !agent.may_loop())
        continue;
      for (model::Step& step : agent.steps) {
        if (!step.accesses_memory() || step.operation.storage != StorageClass::workgroup) continue;
        step.operation.location = static_cast<LocationId>(
            index(step.operation.location) + std::size_t{group} * space.workgroup_words());
      }
      if (repeats_a_watcher(agent, program.agents)) continue;
      if (program.agents.size() == limits::threads) {
        throw LimitExceeded(
            fmt::format("more than {} invocations touch memory or may spin", limits::threads));
      }
      program.agents.push_back(agent);
    }
  }
  for (const generators::Probe& probe : dispatch.probes) {
    program.probes.emplace_back(space.location_of(probe));
  }
  return {std::move(program), std::move(code.origins), !census.is_uniform()};
}

}  // namespace litmus::ir_model
