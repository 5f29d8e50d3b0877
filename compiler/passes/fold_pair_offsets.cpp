// The constant part of a pair's base moves into its two offsets when both sums still divide
// evenly, by one word or by 64, and fit in 8 bits. Both addresses stay what they were.
#include "compiler/ir/aliasing.h"
#include "compiler/passes/passes.h"

namespace litmus::compiler {

bool fold_pair_offsets(Shader& shader) {
  Sums sums;
  bool changed = false;
  for_each_instruction(shader.entry(), [&](Instruction& in) {
    sums.note(in);
    if (!in.is_pair()) return;
    const auto [varying, constant] = sums.split(in.offset());
    const auto folded =
        PairOffsets::from_bytes(constant + in.pair.bytes(0), constant + in.pair.bytes(1));
    if (constant == 0 || !folded) return;
    in.operands[1] = varying;
    in.pair = *folded;
    changed = true;
  });
  return changed;
}

}  // namespace litmus::compiler
