#include "generators/shader/emit.h"

#include <fmt/format.h>

#include <algorithm>

#include "generators/shader/ast/print.h"
#include "generators/shader/lowering/glsl450.h"
#include "generators/shader/lowering/roles.h"

namespace litmus::generators {
namespace {

constexpr std::uint32_t assumed_subgroup_size = 32;
constexpr std::uint32_t largest_workgroup = 1024;

Occupant seat_in_workgroups(const Seating& seating, Program& program) {
  const std::uint32_t size = (seating.subgroups - 1) * assumed_subgroup_size + seating.lanes;
  if (size > largest_workgroup) {
    throw Unsupported(fmt::format("{} subgroups do not fit in a workgroup of {} invocations",
                                  seating.subgroups, largest_workgroup));
  }
  program.set_grid(seating.workgroups, size);
  return {.workgroup = ast::Builtin::workgroup,
          .position = ast::Builtin::invocation,
          .positions_per_subgroup = assumed_subgroup_size,
          .positions = size};
}

Occupant seat_in_quads(const Test& test, const Seating& seating, Program& program) {
  program.set_grid(seating.subgroups, quad_lanes);
  program.dispatch.quad_coverage = quad_coverage(test, seating);
  const ast::LocalId position = program.shader.add_local("position");
  program.shader.main.push_back(ast::Assign{position, pixel_quad() * quad_lanes + pixel_lane()});
  return {.position = position, .positions_per_subgroup = quad_lanes};
}

Program lower_one_instance(const Test& test, std::span<const Variable> observed,
                           const RoleOrder& order) {
  const bool is_fragment = test.stage == ShaderStage::fragment;
  const Seating seating(test, is_fragment ? quad_lanes : assumed_subgroup_size);
  Program program(test);
  const Occupant occupant =
      is_fragment ? seat_in_quads(test, seating, program) : seat_in_workgroups(seating, program);

  Layout layout(test, observed, {}, program);
  ast::append(program.shader.main, layout.locate(0U, 0U));
  ast::append(program.shader.main,
              lower_roles(test, order, seating, occupant, layout, program.shader));
  for (const Column& column : layout.columns()) program.dispatch.probes.push_back(column.first);
  return program;
}

}  // namespace

Dispatch emit_dispatch(const Test& runnable, std::span<const Variable> observed,
                       const RoleOrder& order, Route route) {
  return lower_one_instance(runnable, observed, order).assemble(route);
}

std::string emit_glsl(const Test& runnable, std::span<const Variable> observed,
                      const RoleOrder& order) {
  ast::Shader shader = lower_one_instance(runnable, observed, order).shader;
  if (shader.glsl450) restate_in_glsl450(shader);
  return ast::print_glsl(shader);
}

}  // namespace litmus::generators
