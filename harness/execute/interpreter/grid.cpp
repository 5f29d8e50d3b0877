#include "harness/execute/interpreter/grid.h"

#include <fmt/format.h>

#include <algorithm>

#include "compiler/agx/instruction.h"
#include "harness/execute/interpreter/explore.h"

namespace litmus::interpreter {
namespace {

// Saturates, so that an absurd size is refused and does not wrap round to a small one.
unsigned volume(const std::array<std::uint32_t, 3>& size) {
  constexpr std::uint64_t past_every_limit = std::uint64_t{2} * max_groups * agx::simd_width;
  std::uint64_t product = 1;
  for (const std::uint32_t extent : size) product = std::min(product * extent, past_every_limit);
  return product;
}

}  // namespace

Grid::Grid(const agx::Launch& launch) : is_fragment_(!launch.quad_coverage.empty()) {
  const auto quads = static_cast<std::uint32_t>(launch.quad_coverage.size());
  threadgroups_ = is_fragment_ ? volume({quads, 1, 1}) : volume(launch.threadgroups);
  threads_each_ = is_fragment_ ? 4 : volume(launch.threadgroup_size);
  groups_each_ = (threads_each_ + agx::simd_width - 1) / agx::simd_width;
  if (groups() == 0) throw Undecided("the launch has no threads");
  if (groups() > max_groups) {
    throw CutOff(fmt::format("the launch has more than {} SIMD-groups", max_groups));
  }
  threadgroup_of_.resize(groups());
  for (unsigned group = 0; group < groups(); ++group) threadgroup_of_[group] = group / groups_each_;
}

LaneSet Grid::lanes_of(unsigned group) const {
  const unsigned left = threads_each_ - index_in_threadgroup(group) * agx::simd_width;
  return left >= agx::simd_width ? ~LaneSet{0} : (LaneSet{1} << left) - 1;
}

std::string Grid::describe(unsigned group) const {
  if (is_fragment_) return fmt::format("quad {}", group);
  if (groups_each_ == 1) return fmt::format("threadgroup {}", group);
  return fmt::format("threadgroup {} SIMD-group {}", threadgroup_of(group),
                     index_in_threadgroup(group));
}

}  // namespace litmus::interpreter
