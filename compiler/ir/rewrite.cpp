#include "compiler/ir/rewrite.h"

#include <utility>

#include "compiler/ir/control_flow.h"

namespace litmus::compiler {

void Substitution::replace(ValueId value, Operand with) {
  if (slot(value) >= replacements_.size()) replacements_.resize(2 * slot(value) + 1);
  replacements_[slot(value)] = with;
}

Operand Substitution::operator()(Operand operand) const {
  while (operand.is_value() && operand.bits < replacements_.size() && replacements_[operand.bits]) {
    operand = *replacements_[operand.bits];
  }
  return operand;
}

void Substitution::apply(Operands& operands) const {
  for (Operand& operand : operands) operand = (*this)(operand);
}

void Substitution::apply(Function& function) const {
  if (empty()) return;
  for (Block& block : function.blocks) {
    for_each_operand(block, [&](Operand& operand) { operand = (*this)(operand); });
  }
}

std::vector<Word> count_uses(const Shader& shader) {
  std::vector<Word> uses(shader.value_count);
  for (const Block& block : shader.entry().blocks) {
    for_each_operand(block, [&](Operand operand) {
      if (operand.is_value()) ++uses[operand.bits];
    });
  }
  return uses;
}

bool rewrite(Shader& shader, const Rule& rule) {
  Function& function = shader.entry();
  const std::size_t original_blocks = function.blocks.size();
  Builder builder(shader, function);
  Substitution substitution;
  std::vector<Instruction> originals;
  bool changed = false;

  for (std::size_t block = 0; block < original_blocks; ++block) {
    builder.move_to(static_cast<BlockId>(block));
    std::vector<Instruction>& instructions = builder.block().instructions;
    originals.assign(std::move_iterator(instructions.begin()),
                     std::move_iterator(instructions.end()));
    instructions.clear();
    Exit exit = std::move(builder.block().exit);

    for (Instruction& instruction : originals) {
      substitution.apply(instruction.operands);
      const Replacement replacement = rule(builder, instruction);
      if (!replacement) {
        builder.keep(std::move(instruction));
        continue;
      }
      changed = true;
      for (std::size_t i = 0; i < instruction.results.size(); ++i) {
        substitution.replace(instruction.results[i], replacement->at(i));
      }
    }
    builder.block().exit = std::move(exit);
  }

  substitution.apply(function);
  if (function.blocks.size() != original_blocks) order_blocks(function);
  return changed;
}

void renumber_values(Shader& shader) {
  std::vector<ValueId> numbers(shader.value_count);
  shader.value_count = 0;
  const auto define = [&](std::vector<ValueId>& values) {
    for (ValueId& value : values) value = numbers[slot(value)] = shader.new_value();
  };
  for (Function& function : shader.functions) {
    for (Block& block : function.blocks) {
      define(block.parameters);
      for (Instruction& instruction : block.instructions) define(instruction.results);
      for_each_operand(block, [&](Operand& operand) {
        if (operand.is_value()) operand = numbers[operand.bits];
      });
    }
  }
}

}  // namespace litmus::compiler
