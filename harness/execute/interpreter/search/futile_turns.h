// Recognises a read that only sends its group once more round a spin: it changes no word, and the
// group comes back to the same read with nothing else done and nothing that matters in a register.
//
// Such a turn can only add to what is known, and knowledge only takes choices away. So every
// outcome and every fault is also reached without it, with the read made when it can succeed.
#pragma once

#include <optional>
#include <unordered_map>

#include "harness/execute/interpreter/memory/machine.h"

namespace litmus::interpreter {

class FutileTurns {
 public:
  explicit FutileTurns(Machine& machine) : machine_(machine) {}

  // Performing an access in flight, with that write to read.
  bool is_futile(const State& state, std::size_t index, Position chosen);
  // The access to threadgroup memory at which the group stands.
  bool is_futile(const State& state, unsigned group);

 private:
  // From an event to the end of its segment, with no access or execution barrier on the way.
  struct Stretch {
    EventId end = EventId::none;
    FenceScope last_fence = FenceScope::none;  // the widest since the last wait
    FenceScope widest_fence = FenceScope::none;
  };

  // The next turn's read, and the fence that is still put off when its value is needed.
  struct Turn {
    EventId read = EventId::none;
    FenceScope fence = FenceScope::none;
  };

  Stretch stretch_from(EventId first) const;
  bool comes_back(EventId read, EventId use, std::uint32_t value, FenceScope fence);
  std::optional<Turn> next_turn(EventId use, std::uint32_t value);

  Machine& machine_;
  std::unordered_map<std::uint64_t, std::optional<Turn>> turns_;  // by use and value
};

}  // namespace litmus::interpreter
