#include "harness/execute/interpreter/search/symmetry.h"

#include <algorithm>
#include <tuple>

namespace litmus::interpreter {
namespace {

bool are_in_one_place(const Paths& paths, const State& state, unsigned a, unsigned b) {
  const auto signature = [&](EventId id) {
    return id == EventId::none ? ~0U : paths.signature(id);
  };
  const auto summary = [&](const InFlight& entry) {
    return std::tuple(signature(entry.event), entry.value, entry.position, entry.performed != 0,
                      entry.waited != 0);
  };
  return signature(state.groups[a].at) == signature(state.groups[b].at) &&
         signature(state.groups[a].deferred_fence) == signature(state.groups[b].deferred_fence) &&
         std::ranges::equal(in_flight_of(state, a), in_flight_of(state, b), {}, summary, summary);
}

bool know_the_same(const Machine& machine, const State& state, unsigned a, unsigned b) {
  for (std::size_t column = 0; column < machine.words().columns().size(); ++column) {
    const auto x = machine.views().column(state, a, column);
    const auto y = machine.views().column(state, b, column);
    if (x.own != y.own || x.image != y.image || x.threadgroup != y.threadgroup) return false;
  }
  return true;
}

}  // namespace

bool are_twins(const Machine& machine, const State& state, unsigned first, unsigned other_first) {
  const Grid& grid = machine.grid();
  const auto all_pairs = [&](auto holds) {
    return std::ranges::equal(grid.siblings(first), grid.siblings(other_first), holds);
  };
  const auto change = [&](std::uint32_t slot) { return state.change(slot); };
  // A word's owner cannot stand in for a group that would be its second user.
  const auto is_owned_by_either = [&](std::uint32_t slot) {
    const std::uint32_t owner = change(slot);
    return owner != 0 &&
           (grid.are_siblings(owner - 1, first) || grid.are_siblings(owner - 1, other_first));
  };
  return all_pairs([&](unsigned a, unsigned b) {
           return are_in_one_place(machine.paths(), state, a, b);
         }) &&
         all_pairs([&](unsigned a, unsigned b) { return know_the_same(machine, state, a, b); }) &&
         std::ranges::equal(machine.words().slots_of(grid.threadgroup_of(first)),
                            machine.words().slots_of(grid.threadgroup_of(other_first)), {}, change,
                            change) &&
         std::ranges::none_of(machine.words().owner_slots(), is_owned_by_either);
}

}  // namespace litmus::interpreter
