// The states seen so far, each kept whole: no hash is trusted. Most of a state is the same as in
// many others, so it is cut into chunks, and each chunk is kept once.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "harness/execute/interpreter/memory/state.h"

namespace litmus::interpreter {

// Runs of bytes, numbered in the order in which they were added.
class ByteSet {
 public:
  // Its number, and whether it is new.
  std::pair<std::uint32_t, bool> insert(std::string_view bytes);
  std::string_view operator[](std::uint32_t number) const { return members_[number]; }
  std::size_t size() const { return members_.size(); }
  std::size_t size_in_bytes() const;

 private:
  static constexpr std::uint32_t vacant = ~0U;

  struct Bucket {
    std::uint32_t hash = 0;
    std::uint32_t number = vacant;
  };

  void grow();
  std::string_view keep(std::string_view bytes);

  std::vector<Bucket> buckets_;  // a power of two of them, probed in a row
  std::vector<std::string_view> members_;
  std::vector<std::vector<char>> blocks_;  // each stays within its capacity
  std::size_t block_bytes_ = 0;
};

// Numbered in the order in which they were found.
using StateId = std::uint32_t;

class StateSet {
 public:
  // Its id, and whether it is new.
  std::pair<StateId, bool> insert(const State& state);
  void read(StateId id, State& state) const;
  std::size_t size() const { return states_.size(); }
  std::size_t size_in_bytes() const { return chunks_.size_in_bytes() + states_.size_in_bytes(); }

 private:
  ByteSet chunks_;
  ByteSet states_;  // for each part, its size and then its chunks
  std::vector<std::uint32_t> scratch_;
};

}  // namespace litmus::interpreter
