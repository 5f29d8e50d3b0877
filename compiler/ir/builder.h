#pragma once

#include <functional>
#include <optional>

#include "compiler/ir/ir.h"

namespace litmus::compiler {

// What arithmetic comes to, when that is a constant or one of its operands.
std::optional<Operand> simplify(Op op, Operand a, Operand b = {}, Operand c = {});

// Appends to one block of a function at a time.
class Builder {
 public:
  Builder(Shader& shader, Function& function) : shader_(&shader), function_(&function) {}

  Shader& shader() { return *shader_; }
  BlockId position() const { return position_; }
  void move_to(BlockId block) { position_ = block; }
  Block& block(BlockId id) { return (*function_)[id]; }
  Block& block() { return block(position_); }

  ValueId new_value();
  BlockId new_block(std::size_t parameters = 0);
  Operands parameters(BlockId id);

  // Keeps the instruction's results.
  void keep(Instruction instruction);
  // Gives the instruction new results, and returns them.
  Operands append(Instruction instruction, std::size_t results);
  // Appends nothing where `simplify` knows the answer. A constant goes second where it may.
  Operand emit(Op op, Operand a = {}, Operand b = {}, Operand c = {});
  Operand input(Input which);

  // An if-else whose arms each give the same number of words. Goes on after it.
  using Arm = std::function<Operands()>;
  Operands choose(Operand condition, const Arm& taken, const Arm& otherwise);

 private:
  Shader* shader_;
  Function* function_;
  BlockId position_{};
};

}  // namespace litmus::compiler
