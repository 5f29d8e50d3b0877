#include "compiler/ir/aliasing.h"

#include <algorithm>

#include "compiler/ir/effects.h"

namespace litmus::compiler {
namespace {

int words_accessed(const Instruction& access) {
  const Effects& effects = effects_of(access.op);
  return std::max(effects.words_read, effects.words_written);
}

}  // namespace

void Sums::note(const Instruction& in) {
  if (in.op != Op::add || !in.operands[1].is_constant()) return;
  const std::size_t sum = slot(in.results[0]);
  if (sum >= parts_.size()) parts_.resize(2 * sum + 1);
  parts_[sum] = {in.operands[0], in.operands[1].bits};
}

SplitOffset Sums::split(Operand offset) const {
  if (!offset.is_value()) return {.constant = offset.bits};
  const bool is_sum = offset.bits < parts_.size() && parts_[offset.bits].varying.is_value();
  return is_sum ? parts_[offset.bits] : SplitOffset{.varying = offset};
}

Aliasing::Aliasing(const Shader& shader) : shader_(shader) {
  for_each_instruction(shader.entry(), [&](const Instruction& in) { sums_.note(in); });
}

bool Aliasing::may_alias(const Instruction& a, const Instruction& b) const {
  const Modes modes = modes_of(shader_, a);
  if (modes != modes_of(shader_, b)) return false;
  // Two descriptors may be bound to one memory, but two workgroup variables never overlap.
  if (a.base() != b.base()) return overlap(modes, Modes::buffer | Modes::image);

  const SplitOffset first = split(a.offset());
  const SplitOffset second = split(b.offset());
  if (first.varying != second.varying) return true;
  for (int i = 0; i < words_accessed(a); ++i) {
    for (int j = 0; j < words_accessed(b); ++j) {
      if (first.constant + a.pair.bytes(i) == second.constant + b.pair.bytes(j)) return true;
    }
  }
  return false;
}

bool Aliasing::same_word(const Instruction& a, const Instruction& b) const {
  return words_accessed(a) == 1 && words_accessed(b) == 1 && a.base() == b.base() &&
         split(a.offset()) == split(b.offset());
}

bool Aliasing::independent(const Instruction& a, const Instruction& b) const {
  if (is_pure(a) || is_pure(b)) return true;
  if (effects_of(a.op).pinned || effects_of(b.op).pinned) return false;
  if (!is_access(a) || !is_access(b)) return true;
  if (!is_ordinary_access(a) || !is_ordinary_access(b)) return false;
  // One load may rely on the other's visibility operation.
  const bool may_conflict = writes_memory(a) || writes_memory(b) ||
                            (a.sharing == Sharing::coherent) != (b.sharing == Sharing::coherent);
  return !may_conflict || !may_alias(a, b);
}

}  // namespace litmus::compiler
