// One state of the machine. The parts have no padding, so equal states are equal bytes.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "harness/execute/interpreter/memory/paths.h"

namespace litmus::interpreter {

// A place in the history of one word. 0 is its initial value.
using Position = std::uint8_t;

// The newest write to one word that someone knows of.
struct View {
  // Read or written within the threadgroup. It binds every access, and never leaves the
  // threadgroup.
  Position in_threadgroup = 0;
  // Coherent, and so able to cross between threadgroups. It does not bind a non-coherent load.
  Position coherent = 0;

  bool operator==(const View&) const = default;
};

struct GroupState {
  EventId at = EventId::none;              // none once it has stopped
  EventId deferred_fence = EventId::none;  // passed, but not yet taken effect

  bool stopped() const { return at == EventId::none; }
};

// An access stays here until it has been performed, waited for, and had its value taken.
struct InFlight {
  EventId event = EventId::none;
  std::uint32_t value = 0;
  std::uint16_t group = 0;
  Position position = 0;  // the oldest write it may read or follow; then the one it read or made
  std::uint8_t performed : 4 = false;
  std::uint8_t waited : 4 = false;
};

struct Write {
  std::uint32_t value = 0;
  std::uint16_t column = 0;
  bool coherent = true;
  bool by_atomic = false;  // nothing may come between it and the write before
};

struct State {
  std::vector<GroupState> groups;
  std::vector<InFlight> in_flight;  // by group, then in the order of issue
  std::vector<Write> writes;        // by column, then in coherence order
  std::vector<View> views;          // laid out by Views
  // For the words with no history, by slot: the value xor the initial one. It never ends in 0.
  // An owner's slot holds one more than its group.
  std::vector<std::uint32_t> changes;

  std::uint32_t change(std::uint32_t slot) const {
    return slot < changes.size() ? changes[slot] : 0;
  }

  template <typename Self, typename Visit>
  static void for_each_part(Self& state, Visit visit) {
    visit(state.groups);
    visit(state.in_flight);
    visit(state.writes);
    visit(state.views);
    visit(state.changes);
  }

  std::size_t size_in_bytes() const {
    std::size_t bytes = 0;
    for_each_part(*this, [&](const auto& part) { bytes += std::span(part).size_bytes(); });
    return bytes;
  }
};

template <typename S>
auto in_flight_of(S& state, unsigned group) {
  const auto end = state.in_flight.end();
  const auto first = std::partition_point(
      state.in_flight.begin(), end, [group](const InFlight& each) { return each.group < group; });
  return std::span(first, std::find_if(first, end, [group](const InFlight& each) {
                     return each.group != group;
                   }));
}

}  // namespace litmus::interpreter
