#include "harness/judge/ir_model/translation.h"

#include <fmt/core.h>

#include "generators/shader/lowering/thread_map.h"
#include "harness/judge/ir_model/lower_shader.h"
#include "litmus/limits.h"
#include "litmus/program/roster.h"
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

}  // namespace

Translation translate(const compiler::Shader& shader, const generators::Dispatch& dispatch) {
  const Word group_size = invocations_in_group(shader, dispatch);
  if (std::size_t{group_size} * dispatch.workgroups.x > most_invocations) {
    throw LimitExceeded(fmt::format("the dispatch has more than {} invocations", most_invocations));
  }

  const AddressSpace space(shader, dispatch);
  LoweredShader code = lower_shader(shader, space);
  model::Specialiser specialiser(code.agent, space.initial_values());
  model::Roster roster(space.workgroup_words());
  for (Word group = 0; group < dispatch.workgroups.x; ++group) {
    for (Word member = 0; member < group_size; ++member) {
      std::array<Value, input_count> inputs{};
      roster.add(
          specialiser.run(begin_invocation(shader, dispatch, group, member, inputs), inputs));
    }
  }
  model::Program program{.memory = space.initial_values(), .agents = roster.take_agents()};
  for (const generators::Probe& probe : dispatch.probes) {
    program.probes.emplace_back(space.location_of(probe));
  }
  return {std::move(program), std::move(code.origins), roster.has_divergent_barrier()};
}

}  // namespace litmus::ir_model
