// The rules for accesses.
//
// A shared word of device memory keeps every write made to it, in coherence order. A load may read
// any write from its floor on, and a store may be placed after any such write. The floor is what
// the group knew of the word at issue, raised by the group's earlier accesses to it. So nothing but
// a barrier orders two words.
#pragma once

#include <span>

#include "harness/execute/interpreter/memory/views.h"

namespace litmus::interpreter {

// What an access did, for a trace.
struct Effect {
  std::uint32_t read = 0;
  std::uint32_t written = 0;
  // The word's last value, if the access read or followed a write before it.
  std::optional<std::uint32_t> newer;
};

class MemorySystem {
 public:
  MemorySystem(const Paths& paths, const WordTable& words, const Views& views,
               Reductions reductions)
      : paths_(paths), words_(words), views_(views), reductions_(reductions) {}

  void initialise(State& state) const;

  // Performs it at once if its word has no history.
  std::optional<Effect> issue(State& state, unsigned group, EventId id) const;

  // Not yet performed, and first in its group's queue for its word.
  bool is_ready(const State& state, std::size_t index) const;
  bool holds_up_another(const State& state, std::size_t index) const;

  // Calls `visit` with each write that the access can read or follow, oldest first.
  template <typename Visit>
  void for_each_choice(const State& state, std::size_t index, Visit visit) const {
    const InFlight& entry = state.in_flight[index];
    const GroupEvent event = paths_[entry.event];  // `visit` may add events
    const std::span<const Write> writes = history(state, event.word);
    for (unsigned chosen = entry.position; chosen < writes.size(); ++chosen) {
      const bool taken = chosen + 1 < writes.size() && writes[chosen + 1].by_atomic;
      if (!taken || !adds_a_write(event.access, writes[chosen]))
        visit(static_cast<Position>(chosen));
    }
  }

  // A coherent read cannot go on missing a coherent write for ever.
  bool can_recur(const State& state, std::size_t index, Position chosen) const;

  Effect perform(State& state, std::size_t index, Position chosen) const;
  void wait(State& state, unsigned group, unsigned slot) const;
  void take_values(State& state, unsigned group, LoadId load_id,
                   std::vector<std::uint32_t>& values) const;

  // Learns from, and drops, the group's accesses that are over.
  void retire(State& state, unsigned group) const;

  std::uint32_t last_value(const State& state, WordId id) const;
  // False if the word is another group's own.
  bool claim(State& state, unsigned group, WordId id) const;
  void clear_threadgroup_memory(State& state, unsigned threadgroup) const;

  static bool adds_a_write(const Access& access, const Write& before);
  std::span<const Write> history(const State& state, WordId id) const;

 private:
  bool binds(const InFlight& earlier, const GroupEvent& later) const;
  Effect perform_without_history(State& state, const GroupEvent& event) const;
  void insert(State& state, const GroupEvent& event, Position position, std::uint32_t value) const;

  const Paths& paths_;
  const WordTable& words_;
  const Views& views_;
  Reductions reductions_;
};

}  // namespace litmus::interpreter
