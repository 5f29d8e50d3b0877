// AGX has no operation that makes earlier stores available or later loads visible: each access is
// coherent or it is not. So a non-private store becomes coherent if a barrier that would make it
// available can follow it, and a load likewise if one that would make it visible can precede it.
// The barrier stays, and orders the access as it ordered its own operation.
//
// There is one level of coherence, the device. That is also why chains need nothing more: a chain
// begins in the invocation that wrote, and its first element already reaches everyone.
//
// Atomics must have been split, so that only barriers have semantics.
#include <vector>

#include "compiler/ir/effects.h"
#include "compiler/passes/passes.h"

namespace litmus::compiler {
namespace {

// Takes one more instruction into a walk that has so far passed barriers over `covered`.
void cover(const Shader& shader, Instruction& in, bool Semantics::* flag, Op op, Modes& covered) {
  if (in.semantics.*flag) covered = covered | in.semantics.modes;
  if (in.op != op) return;
  if (in.sharing == Sharing::coherent ||
      (in.sharing == Sharing::non_private && overlap(covered, modes_of(shader, in)))) {
    in.sharing = Sharing::coherent;
    in.scope = Scope::device;
  }
}

bool widen(Modes& modes, Modes more) {
  const Modes before = modes;
  modes = modes | more;
  return modes != before;
}

void make_loads_visible(Shader& shader) {
  std::vector<Block>& blocks = shader.entry().blocks;
  std::vector<Modes> at_entry(blocks.size());
  for (bool again = true; again;) {
    again = false;
    for (std::size_t block = 0; block < blocks.size(); ++block) {
      Modes covered = at_entry[block];
      for (Instruction& in : blocks[block].instructions) {
        cover(shader, in, &Semantics::make_visible, Op::load, covered);
      }
      for (const Edge& edge : blocks[block].exit.edges) {
        again |= widen(at_entry[slot(edge.target)], covered) && slot(edge.target) <= block;
      }
    }
  }
}

void make_stores_available(Shader& shader) {
  std::vector<Block>& blocks = shader.entry().blocks;
  std::vector<Modes> from_entry(blocks.size());
  for (bool again = true; again;) {
    again = false;
    for (std::size_t block = blocks.size(); block-- > 0;) {
      Modes covered = Modes::none;
      for (const Edge& edge : blocks[block].exit.edges)
        widen(covered, from_entry[slot(edge.target)]);
      std::vector<Instruction>& instructions = blocks[block].instructions;
      for (auto in = instructions.rbegin(); in != instructions.rend(); ++in) {
        cover(shader, *in, &Semantics::make_available, Op::store, covered);
      }
      again |= widen(from_entry[block], covered);
    }
  }
}

}  // namespace

bool lower_availability(Shader& shader) {
  if (shader.availability_lowered) return false;
  make_loads_visible(shader);
  make_stores_available(shader);
  shader.availability_lowered = true;
  return true;
}

}  // namespace litmus::compiler
