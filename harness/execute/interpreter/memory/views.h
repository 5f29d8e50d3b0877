// What each SIMD-group, each threadgroup and the device know: for every shared word, the newest
// write. Barriers do nothing but pass this knowledge on.
#pragma once

#include <algorithm>
#include <span>
#include <type_traits>

#include "harness/execute/interpreter/memory/state.h"

namespace litmus::interpreter {

inline View joined(View a, View b) {
  return {std::max(a.in_threadgroup, b.in_threadgroup), std::max(a.coherent, b.coherent)};
}

class Views {
 public:
  // The views of one word that concern one group.
  template <typename V>
  struct Column {
    V& own;
    V& image;  // all that the group's image loads know
    V& threadgroup;
    V& device;
  };

  explicit Views(const Grid& grid)
      : grid_(grid), column_size_(2 * grid.groups() + grid.threadgroups() + 1) {}

  void initialise(State& state, std::size_t columns) const;

  // The oldest write that this access may read, or follow.
  Position floor(const State& state, unsigned group, unsigned column_index,
                 const Access& access) const;
  void learn(State& state, unsigned group, const Access& access, unsigned column_index,
             View seen) const;
  void make_room(State& state, unsigned column_index, Position inserted) const;

  void fence(State& state, unsigned group, FenceScope scope) const;
  void pass_execution_barrier(State& state, unsigned group) const;

  // Whether a fence would tell the threadgroup, or the device, anything new about the word.
  bool informs_threadgroup(const State& state, unsigned group, unsigned column_index,
                           FenceScope scope) const;
  bool informs_device(const State& state, unsigned group, unsigned column_index) const;

  // Two views for each group, then one for each threadgroup, then the device's.
  std::span<View> of_word(State& state, unsigned column_index) const {
    return std::span(state.views).subspan(column_index * column_size_, column_size_);
  }

  template <typename S>
  auto column(S& state, unsigned group, std::size_t column_index) const {
    auto* views = &state.views[column_index * column_size_];
    return Column<std::remove_pointer_t<decltype(views)>>{
        views[2 * group], views[2 * group + 1],
        views[2 * grid_.groups() + grid_.threadgroup_of(group)], views[column_size_ - 1]};
  }

 private:
  template <typename Visit>
  void for_each_column(State& state, unsigned group, Visit visit) const;

  const Grid& grid_;
  unsigned column_size_;
};

}  // namespace litmus::interpreter
