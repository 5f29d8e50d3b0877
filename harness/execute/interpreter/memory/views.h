// What each SIMD-group, each threadgroup and the device know: for every shared word, the newest
// write. Barriers do nothing but pass this knowledge on.
#pragma once

#include "harness/execute/interpreter/memory/state.h"

namespace litmus::interpreter {

class Views {
 public:
  explicit Views(const Grid& grid)
      : grid_(grid), column_size_(2 * grid.groups() + grid.threadgroups() + 1) {}

  void initialise(State& state, std::size_t columns) const;

  // The oldest write that this access may read, or follow.
  Position floor(const State& state, unsigned group, unsigned column_index,
                 const Access& access) const;
  void learn(State& state, unsigned group, const Access& access, const Write& write,
             Position position) const;
  void make_room(State& state, unsigned column_index, Position inserted) const;

  void fence(State& state, unsigned group, FenceScope scope) const;
  void pass_execution_barrier(State& state, unsigned group) const;

  // Whether the fence would tell the threadgroup, or the device, anything new.
  bool informs_threadgroup(const State& state, unsigned group, FenceScope scope) const;
  bool informs_device(const State& state, unsigned group) const;

  // Clears what cannot affect any access to come, so that more states are equal.
  void forget_useless(State& state, const Word& word, GroupSet running) const;

 private:
  // The views of one word that concern one group.
  template <typename V>
  struct Column {
    V& own;
    V& image;  // all that the group's image loads know
    V& threadgroup;
    V& device;
  };

  template <typename S>
  auto column(S& state, unsigned group, std::size_t first) const;
  template <typename S, typename Visit>
  void for_each_column(S& state, unsigned group, Visit visit) const;

  const Grid& grid_;
  unsigned column_size_;
};

}  // namespace litmus::interpreter
