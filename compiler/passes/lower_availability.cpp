// AGX has no operation that makes earlier stores available or later loads visible: each access is
// coherent or it is not. So a non-private store becomes coherent if a barrier that would make it
// available can follow it, and a load likewise if one that would make it visible can precede it.
// The barrier stays, and orders the access as it ordered its own operation.
//
// There is one level of coherence, the device. That is also why chains need nothing more: a chain
// begins in the invocation that wrote, and its first element already reaches everyone.
//
// Atomics must have been split, so that only barriers have semantics, and nothing paired yet.
#include "compiler/ir/dataflow.h"
#include "compiler/ir/effects.h"
#include "compiler/passes/passes.h"

namespace litmus::compiler {

bool lower_availability(Shader& shader) {
  if (shader.availability_lowered) return false;
  const auto covering = [&](bool Semantics::* flag, Op op) {
    return [&shader, flag, op](Instruction& in, Modes& covered) {
      if (in.semantics.*flag) covered = covered | in.semantics.modes;
      if (in.op != op) return;
      if (in.sharing == Sharing::coherent ||
          (in.sharing == Sharing::non_private && overlap(covered, modes_of(shader, in)))) {
        in.sharing = Sharing::coherent;
        in.scope = Scope::device;
      }
    };
  };
  walk_forward<Modes>(shader.entry(), covering(&Semantics::make_visible, Op::load));
  walk_backward<Modes>(shader.entry(), covering(&Semantics::make_available, Op::store));
  shader.availability_lowered = true;
  return true;
}

}  // namespace litmus::compiler
