// The body of a shader: a branch for each role, cut into phases around the control barriers.
#pragma once

#include <optional>

#include "generators/shader/lowering/instructions.h"
#include "generators/shader/lowering/seating.h"

namespace litmus::generators {

// Which seat the running invocation has.
struct Occupant {
  ast::Expression workgroup;  // the same throughout a workgroup
  ast::Expression position;   // subgroup * positions_per_subgroup + lane, or larger if idle
  std::uint32_t positions_per_subgroup = 1;
  std::optional<std::uint32_t> positions;  // how many values `position` can take, if known
};

// An invocation's lane in its quad, and its quad in the frame.
ast::Expression pixel_lane();
ast::Expression pixel_quad();

ast::Block lower_roles(const Test& test, const RoleOrder& order, const Seating& seating,
                       const Occupant& occupant, Layout& layout, ast::Shader& shader,
                       const std::optional<SpinBound>& bound = {});

}  // namespace litmus::generators
