// The body of a shader: a branch for each role, cut into phases around the control barriers.
#pragma once

#include <optional>

#include "generators/shader/lowering/instructions.h"
#include "generators/shader/lowering/thread_map.h"

namespace litmus::generators {

// Which of the test's invocations the running one is.
struct InvocationId {
  ast::Expression workgroup;  // the same throughout a workgroup
  ast::Expression position;   // subgroup * positions_per_subgroup + lane, or larger if idle
  std::uint32_t positions_per_subgroup = 1;
  std::optional<std::uint32_t> positions;  // how many values `position` can take, if known
};

// The running invocation's quad in the frame.
ast::Expression pixel_quad();

// Makes the frame a row of `quads`, in which the running invocation's quad is that `subgroup`.
InvocationId draw_quads(const Test& test, const ThreadMap& threads, std::uint32_t quads,
                        const ast::Expression& subgroup, DispatchBuilder& builder);

// Draws that many vertices, and runs `code` once for each.
void draw_vertices(std::uint32_t vertices, ast::Block code, DispatchBuilder& builder);

// What must hold before the roles are lowered, for subgroups of that size.
SkipReason check_roles(const Test& test, std::span<const Variable> observed, const RoleOrder& order,
                       const ThreadMap& threads, std::uint32_t subgroup_size);

ast::Block lower_roles(const LoweringContext& context, const RoleOrder& order,
                       const ThreadMap& threads, const InvocationId& self);

}  // namespace litmus::generators
