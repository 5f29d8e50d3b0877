// What each SIMD-group, each threadgroup and the device know: for every shared word, the newest
// write. Barriers do nothing but pass this knowledge on.
//
// `near` is what has been read or written within the threadgroup. It binds every access, and never
// leaves the threadgroup. `far` holds only coherent writes, and is what crosses between
// threadgroups. It binds every access but a non-coherent load.
#pragma once

#include "harness/interpreter/memory/state.h"

namespace litmus::interpreter {

class Views {
 public:
  explicit Views(const Grid& grid);

  void initialise(State& state, std::size_t columns) const;

  // The oldest write that this access may read, or follow.
  Position floor(const State& state, unsigned group, unsigned column, const Access& access) const;
  void learn(State& state, unsigned group, const Write& write, Position position) const;
  void make_room(State& state, unsigned column, Position inserted) const;

  void fence(State& state, unsigned group, FenceScope scope) const;
  void rendezvous(State& state, unsigned group) const;

  // Whether the fence would tell the threadgroup, or the device, anything new.
  bool informs_threadgroup(const State& state, unsigned group, FenceScope scope) const;
  bool informs_device(const State& state, unsigned group) const;

  // So that states which differ only in what nobody will ask are equal.
  void forget_group(State& state, unsigned group) const;
  void forget_threadgroup(State& state, unsigned group) const;

 private:
  // One word's column holds near and far for each group, then for each threadgroup, then the
  // device's far.
  struct Rows {
    unsigned near, far, threadgroup_near, threadgroup_far, device;
  };

  template <typename S, typename Visit>
  void for_each_column(S& state, Visit visit) const;

  const Grid& grid_;
  unsigned column_size_;
  std::vector<Rows> rows_;  // by group
};

}  // namespace litmus::interpreter
