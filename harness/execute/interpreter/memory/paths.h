// The events of every SIMD-group along every path that the search has taken. The lanes run once for
// each path, however many interleavings contain it, and a state of the search holds no registers.
#pragma once

#include <deque>
#include <map>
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
  Paths(const DecodedProgram& program, Environment& environment, WordTable& words,
        Reductions reductions);

  // Valid until the next `resume`.
  const GroupEvent& operator[](EventId id) const { return events_[static_cast<std::size_t>(id)]; }

  EventId first(unsigned group) const { return firsts_[group]; }

  // An event from which the group goes on just as it does from this one.
  EventId shared(EventId id) const;

  // What follows a use that gets these values, or a loop (which gets none).
  EventId resume(EventId ending, std::span<const std::uint32_t> values);

  // Whether the group goes on alike from two uses of a load of one word, whatever its value.
  bool are_alike(EventId use, EventId other) const;

  // Equal only for two groups that are in the same place in their threadgroups, and in the same
  // state but for the threadgroup's position. Only for symmetric threadgroups.
  std::uint32_t signature(EventId id) const { return signatures_[static_cast<std::size_t>(id)]; }

  const Finding& fault(EventId ending) const;

 private:
  struct Snapshot {
    SimdGroup group;
    Phase phase = 0;
    EventId ending = EventId::none;  // the first that led to it
  };

  struct Branch {
    std::uint32_t snapshot = 0;
    EventId first = EventId::none;
    std::vector<std::uint32_t> values;
  };

  EventId run(SimdGroup group, Phase phase);
  void sign(EventId first, std::vector<std::uint32_t> cause);
  void ignore_unused_results(std::size_t first);
  void share_ending(unsigned group, std::size_t first);
  void keep(SimdGroup group, GroupEvent& ending);

  const DecodedProgram& program_;
  Work& work_;
  WordTable& words_;
  Reductions reductions_;
  std::vector<GroupEvent> events_;
  std::vector<EventId> firsts_;
  std::deque<Snapshot> snapshots_;
  std::unordered_multimap<std::size_t, Branch> branches_;  // by a hash of snapshot and values
  std::unordered_multimap<std::size_t, std::uint32_t> loop_snapshots_;  // by the group's hash
  std::unordered_map<unsigned, std::size_t> endings_;  // by group: the first last barrier seen
  std::vector<std::uint32_t> signatures_;              // by event
  std::map<std::vector<std::uint32_t>, std::uint32_t>
      first_signatures_;  // by their segment's cause
  std::uint32_t signed_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace litmus::interpreter
