// ACO's barriers wait until accesses are done, and an access that is done is done for everyone.
// That is more than a release or an acquire promises: it forbids 2+2W and IRIW.
//
// The model has no such fence. An acquire-release update of a word that nothing else uses is one,
// as all those of a word are in one order.
#pragma once

#include "harness/nir/lower/builder.h"

namespace litmus::nir {

class RadvWaits {
 public:
  // Only code that has lost a read-modify-write can need more of a barrier than it says. Other
  // shaders are quicker to search without these fences, and with many invocations it would not end.
  static bool can_matter(const Builder& builder);

  // `unit` is the widest scope that is sure to lie in one compute unit.
  RadvWaits(Builder& builder, Scope unit);

  void before(const Instruction& instruction);
  void after(const Barrier& barrier);

 private:
  // A barrier whose wait has yet to come.
  struct Wait {
    Barrier barrier;
    Register is_pending{};
  };

  void fence_if(Register condition, StorageClasses classes);

  Builder& builder_;
  Scope whole_;  // the narrowest scope that holds every invocation
  bool is_on_one_unit_;
  std::uint64_t word_;
  // Since the last fence.
  Register has_accessed_;
  std::array<Register, 2> has_stored_;  // to other memory, and to shared memory
  std::vector<Wait> waits_;
};

}  // namespace litmus::nir
