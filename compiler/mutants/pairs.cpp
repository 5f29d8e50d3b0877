// Passes that do not know what a paired access does, or that get its offsets wrong.
#include <algorithm>

#include "compiler/ir/aliasing.h"
#include "compiler/ir/effects.h"
#include "compiler/mutants/seeding.h"
#include "compiler/passes/passes.h"

namespace litmus::compiler::seeding {
namespace {

// To the scheduler a pair is arithmetic, so it rises until it meets one of its operands.
void schedule_ignoring_pairs(Shader& shader) {
  schedule_loads(shader);
  for (Block& block : shader.entry().blocks) {
    std::vector<Instruction>& code = block.instructions;
    for (auto pair = code.begin(); pair != code.end(); ++pair) {
      if (!pair->is_pair()) continue;
      const auto stops_it = [&](const Instruction& in) { return feeds(in, *pair); };
      std::rotate(std::find_if(std::reverse_iterator(pair), code.rend(), stops_it).base(), pair,
                  pair + 1);
    }
  }
}

void remove_dead_code_and_pairs(Shader& shader) {
  erasing([](const Shader&, const Instruction& in) { return in.op == Op::store_pair; })(shader);
  remove_dead_code(shader);
}

// A branch that holds only paired stores looks empty, which comes to deleting them.
void remove_branches_around_pairs(Shader& shader) {
  for (const Block& branch : shader.entry().blocks) {
    if (branch.exit.kind != Exit::Kind::branch) continue;
    std::vector<Instruction>& arm = shader.entry()[branch.exit.edges[0].target].instructions;
    const auto is_store_pair = [](const Instruction& in) { return in.op == Op::store_pair; };
    if (std::all_of(arm.begin(), arm.end(),
                    [&](const Instruction& in) { return is_store_pair(in) || is_pure(in); })) {
      std::erase_if(arm, is_store_pair);
    }
  }
  remove_dead_control_flow(shader);
}

// Barriers need not cover a storage class that nothing writes.
void trim_barriers_ignoring_pairs(Shader& shader) {
  Shader without_pairs = shader;
  erasing([](const Shader&, const Instruction& in) { return in.is_pair(); })(without_pairs);
  if (overlap(written_modes(without_pairs), Modes::shared)) return;
  for_each_instruction(shader.entry(), [](Instruction& in) {
    in.semantics.modes = without(in.semantics.modes, Modes::shared);
  });
}

// Folds every constant base, with a conversion that may lose bits.
IrFault folding(PairOffsets (*convert)(Word first, Word second)) {
  return [convert](Shader& shader) {
    fold_pair_offsets(shader);
    const Aliasing aliasing(shader);
    for_each_instruction(shader.entry(), [&](Instruction& in) {
      if (!in.is_pair()) return;
      const auto [varying, constant] = aliasing.split(in.offset());
      if (constant == 0) return;
      in.pair = convert(constant + in.pair.bytes(0), constant + in.pair.bytes(1));
      in.operands[1] = varying;
    });
  };
}

template <Word unit>
PairOffsets truncated(Word first, Word second) {
  return {{static_cast<std::uint8_t>(first / unit), static_cast<std::uint8_t>(second / unit)},
          unit == 256};
}

}  // namespace

Mutants pair_mutants() {
  return {
      instead_of(
          "schedule_loads",
          {"pair_unknown_to_scheduler", "The scheduler moves a pair as if it were arithmetic"},
          schedule_ignoring_pairs),
      instead_of("remove_dead_code", {"pair_unknown_to_dead_code", "A paired store counts as dead"},
                 remove_dead_code_and_pairs),
      instead_of(
          "remove_dead_control_flow",
          {"pair_unknown_to_dead_control_flow", "A branch around a paired store counts as dead"},
          remove_branches_around_pairs),
      after("fold_pair_offsets",
            {"pair_unknown_to_writes_memory",
             "Workgroup memory that only pairs write counts as unwritten, and loses its barriers"},
            trim_barriers_ignoring_pairs),
      instead_of("fold_pair_offsets",
                 {"pair_offset_wraps", "A base is folded into offsets that overflow 8 bits"},
                 folding(truncated<4>)),
      instead_of(
          "fold_pair_offsets",
          {"pair_offset_rounded", "A base is folded into 64s of words that do not divide it"},
          folding(truncated<256>)),
      after("fold_pair_offsets",
            {"pair_times_64_lost", "A pair's offsets are not multiplied by 64"},
            on_each([](const Shader&, Instruction& in) { in.pair.times_64 = false; })),
  };
}

}  // namespace litmus::compiler::seeding
