#include "harness/judge/ir_model/translation.h"

#include <fmt/core.h>

#include <algorithm>

#include "harness/judge/ir_model/specialiser.h"
#include "litmus/limits.h"

namespace litmus::ir_model {
namespace {

constexpr Word quad_size = 4;
constexpr std::size_t most_invocations = std::size_t{1} << 18;

Invocation compute_invocation(const compiler::Shader& shader, Word workgroups, Word workgroup,
                              Word local) {
  using compiler::Input;
  const auto [width, height, depth] = shader.workgroup_size;
  Invocation invocation{.placement = {local / compiler::subgroup_size, workgroup}};
  invocation[Input::local_id_x] = local % width;
  invocation[Input::local_id_y] = local / width % height;
  invocation[Input::local_id_z] = local / width / height;
  invocation[Input::workgroup_id_x] = workgroup;
  invocation[Input::workgroups_x] = workgroups;
  invocation[Input::workgroups_y] = invocation[Input::workgroups_z] = 1;
  invocation[Input::local_index] = local;
  invocation[Input::subgroup_id] = local / compiler::subgroup_size;
  invocation[Input::subgroup_lane] = local % compiler::subgroup_size;
  return invocation;
}

Invocation fragment_invocation(const generators::Dispatch& dispatch, Word quad, Word lane) {
  using compiler::Input;
  // The stage has no workgroups, so that scope must not be taken to cover two quads.
  Invocation invocation{.placement = {.workgroup = quad}};
  invocation[Input::pixel_x] = 2 * quad + lane % 2;
  invocation[Input::pixel_y] = lane / 2;
  invocation[Input::subgroup_lane] = lane;
  const bool is_covered =
      quad >= dispatch.quad_coverage.size() || (dispatch.quad_coverage[quad] >> lane & 1) != 0;
  invocation[Input::began_as_helper] = is_covered ? 0 : 1;
  return invocation;
}

bool touches_memory(const model::Agent& agent) {
  return std::ranges::any_of(agent.steps, [](const model::Step& step) {
    return step.has_operation() && step.operation.accesses_memory();
  });
}

// No other invocation can tell what such a one did, so a second just like it shows nothing new.
// A load hoisted out of a branch makes one of every idle invocation.
bool only_watches(const model::Agent& agent) {
  // What it reads may decide whether it reaches a control barrier.
  const bool branches = std::ranges::any_of(agent.steps, &model::Step::has_target);
  return std::ranges::none_of(agent.steps, [&](const model::Step& step) {
    if (!step.has_operation()) return false;
    return step.operation.writes() ||
           (branches && step.operation.opcode == Opcode::control_barrier);
  });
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
  const bool is_fragment = shader.stage == compiler::ShaderStage::fragment;
  const Word group_size = is_fragment ? quad_size : dispatch.workgroup_size;
  if (std::size_t{group_size} * dispatch.workgroups > most_invocations) {
    throw LimitExceeded(fmt::format("the dispatch has more than {} invocations", most_invocations));
  }

  Translation translation;
  std::vector<model::Agent>& agents = translation.program.agents;
  AddressSpace space(shader, dispatch);
  Specialiser specialiser(shader, space, translation.origins);
  do {
    agents.clear();
    BarrierCensus census;
    for (Word group = 0; group < dispatch.workgroups; ++group) {
      for (Word member = 0; member < group_size; ++member) {
        const model::Agent& agent = specialiser.run(
            is_fragment ? fragment_invocation(dispatch, group, member)
                        : compute_invocation(shader, dispatch.workgroups, group, member));
        census.add(agent);
        if (!touches_memory(agent) && !agent.may_loop()) continue;
        if (only_watches(agent) && std::ranges::find(agents, agent) != agents.end()) continue;
        if (agents.size() == limits::threads) {
          throw LimitExceeded(
              fmt::format("more than {} invocations touch memory", limits::threads));
        }
        agents.push_back(agent);
      }
    }
    translation.has_divergent_barrier = !census.is_uniform();
  } while (space.take_misjudgement());

  for (const generators::Probe& probe : dispatch.probes) {
    translation.program.probes.emplace_back(
        space.location_of({static_cast<Word>(probe.memory), probe.word}));
  }
  translation.program.memory = space.initial_values();
  return translation;
}

}  // namespace litmus::ir_model
