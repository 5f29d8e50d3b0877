// Accesses and barriers as AGX instructions.
#pragma once

#include <optional>
#include <vector>

#include "compiler/backend/emitter.h"
#include "compiler/ir/aliasing.h"
#include "compiler/ir/rewrite.h"

namespace litmus::compiler {

class MemorySelector {
 public:
  explicit MemorySelector(Emitter& emitter)
      : emitter_(emitter),
        aliasing_(emitter.shader),
        shared_offsets_(emitter.shader.variables.size()) {}

  // Instruction `index` of the block.
  void select_access(std::size_t block, std::size_t index);
  void select_barrier(const Instruction& barrier);

 private:
  struct Address {
    agx::Operand base, index;
  };

  Address device_address(agx::Operand base, Operand offset);
  Address shared_address(const Instruction& access, Word bytes);
  Address texel_address(const Instruction& access);
  agx::Operand coordinates(Operand offset);

  void transfer(const Instruction& access, Address address, bool is_shared);
  void select_pair(const Instruction& pair);
  void select_push_constant(const Instruction& load);
  void select_image(const Instruction& access);
  void complete_image_write(std::size_t block, std::size_t index);
  void emit_words(std::span<const agx::BarrierWord> words);

  Emitter& emitter_;
  Aliasing aliasing_;
  std::vector<Word> uses_ = count_uses(emitter_.shader);
  std::vector<std::optional<Word>> shared_offsets_;  // for each variable
};

}  // namespace litmus::compiler
