// The events of every SIMD-group along every path that the search has taken. The lanes run once for
// each path, however many interleavings contain it, and a state of the search holds no registers.
#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "harness/execute/interpreter/lanes/simd_group.h"
#include "harness/execute/interpreter/memory/word_table.h"

namespace litmus::interpreter {

// The events of a segment are numbered in a row.
enum class EventId : std::uint32_t { none = ~0U };

constexpr EventId after(EventId id) {
  return static_cast<EventId>(static_cast<std::uint32_t>(id) + 1);
}

class Paths {
 public:
  Paths(const DecodedProgram& program, Environment& environment, WordTable& words);

  // Valid until the next `resume`.
  const GroupEvent& operator[](EventId id) const { return events_[static_cast<std::size_t>(id)]; }

  EventId first(unsigned group) const { return firsts_[group]; }

  // What follows a use that gets these values, or a loop (which gets none).
  EventId resume(EventId ending, std::span<const std::uint32_t> values);

  const Finding& fault(EventId ending) const;

 private:
  struct Branch {
    std::vector<std::uint32_t> values;
    EventId first;
  };

  struct Snapshot {
    SimdGroup group;
    std::vector<Branch> branches;
  };

  EventId run(SimdGroup group);
  void keep(SimdGroup group, GroupEvent& ending);

  WordTable& words_;
  std::vector<GroupEvent> events_;
  std::vector<EventId> firsts_;
  std::vector<Snapshot> snapshots_;
  std::unordered_multimap<std::size_t, std::uint32_t> loop_snapshots_;  // by the group's hash
  std::size_t snapshot_bytes_ = 0;
};

}  // namespace litmus::interpreter
