#include "generators/shader/lowering/seating.h"

#include <fmt/format.h>

#include <algorithm>

#include "generators/shader/emit.h"

namespace litmus::generators {
namespace {

// The next free seat beside the earlier threads that `thread` belongs with.
Seat next_seat(const Test& test, const Thread& thread, const std::vector<Seat>& taken) {
  Seat in_new_workgroup;
  Seat in_new_subgroup;
  Seat in_same_subgroup;
  for (std::size_t i = 0; i < taken.size(); ++i) {
    const Placement& other = test.threads[i].placement;
    const auto [workgroup, subgroup, lane] = taken[i];
    in_new_workgroup.workgroup = std::max(in_new_workgroup.workgroup, workgroup + 1);
    if (test.stage == ShaderStage::fragment ||
        share_instance(thread.placement, other, Scope::workgroup)) {
      in_new_subgroup = {workgroup, std::max(in_new_subgroup.subgroup, subgroup + 1)};
    }
    if (share_instance(thread.placement, other, Scope::subgroup)) {
      in_same_subgroup = {workgroup, subgroup, lane + 1};
    }
  }
  if (in_same_subgroup.lane) return in_same_subgroup;
  return in_new_subgroup.subgroup ? in_new_subgroup : in_new_workgroup;
}

}  // namespace

Seating::Seating(const Test& test, std::uint32_t subgroup_size) {
  for (const Thread& thread : test.threads) {
    const Seat seat = next_seat(test, thread, seats);
    seats.push_back(seat);
    workgroups = std::max(workgroups, seat.workgroup + 1);
    subgroups = std::max(subgroups, seat.subgroup + 1);
    lanes = std::max(lanes, seat.lane + 1);
  }
  if (lanes > subgroup_size) {
    throw Unsupported(fmt::format("{} threads share a {}, which has {} invocations", lanes,
                                  test.stage == ShaderStage::fragment ? "quad" : "subgroup",
                                  subgroup_size));
  }
}

std::vector<std::uint8_t> quad_coverage(const Test& test, const Seating& seating) {
  std::vector<std::uint8_t> coverage(seating.subgroups, (1U << quad_lanes) - 1);
  for (std::size_t i = 0; i < test.threads.size(); ++i) {
    const Seat& seat = seating.seats[i];
    if (test.threads[i].starts_as_helper) coverage[seat.subgroup] &= ~(1U << seat.lane);
  }
  return coverage;
}

}  // namespace litmus::generators
