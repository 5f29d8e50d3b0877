// The states seen so far, each packed into a run of bytes and kept whole: no hash is trusted.
#pragma once

#include <cstdint>
#include <vector>

#include "harness/execute/interpreter/memory/state.h"

namespace litmus::interpreter {

// Numbered in the order in which they were found.
using StateId = std::uint32_t;

class StateSet {
 public:
  struct Found {
    StateId id;
    bool is_new;
  };

  // Undecided past the limits on states and their bytes.
  Found insert(const State& state);
  void read(StateId id, State& state) const;
  std::size_t size() const { return starts_.size() - 1; }
  void clear();

 private:
  using Chunk = std::uint64_t;

  struct Slot {
    std::uint32_t hash = 0;
    StateId id = no_state;
  };
  static constexpr StateId no_state = ~StateId{0};

  std::span<const Chunk> packed(StateId id) const;
  void pack(const State& state);
  void grow();

  std::vector<Chunk> scratch_;
  std::vector<Chunk> chunks_;
  std::vector<std::uint32_t> starts_{0};
  std::vector<Slot> slots_;  // open addressing; a power of two, at most half full
};

}  // namespace litmus::interpreter
