// What the parts of instruction selection share: where values are, and the code so far.
#pragma once

#include <span>
#include <vector>

#include "compiler/backend/machine.h"

namespace litmus::compiler {

struct Comparison {
  agx::Operand a, b;
  agx::Condition condition = agx::Condition::eq;  // never an inverted one
  std::optional<agx::FloatCondition> on_floats;
  bool inverted = false;
};

class Emitter {
 public:
  explicit Emitter(const Shader& source);

  const Shader& shader;
  MachineShader machine;

  void emit(const agx::Instruction& instruction) {
    machine.blocks.back().instructions.push_back(instruction);
  }
  // Gives the instruction a new register as its destination, and returns that.
  agx::Operand compute(agx::Instruction instruction);

  agx::Operand new_register(Word words = 1) { return machine.new_register(words); }
  agx::Operand uniform(Uniform::Kind kind, Word index = 0);

  void bind(ValueId value, agx::Operand place) { places_[slot(value)] = place; }
  // Where the value is, which is a new register if it has no place yet.
  agx::Operand place(ValueId value);
  const Instruction* definition(Operand operand) const {
    return operand.is_value() ? definitions_[operand.bits] : nullptr;
  }

  // As the source of a move, which takes any constant.
  agx::Operand movable(Operand operand);
  // As a source of arithmetic.
  agx::Operand source(Operand operand);
  agx::Operand in_register(Operand operand);
  // In neighbouring registers.
  agx::Operand gather(std::span<const Operand> words);
  void move(agx::Operand to, agx::Operand from);
  void select(agx::Operand to, const Comparison& comparison, agx::Operand taken,
              agx::Operand otherwise);

 private:
  std::vector<agx::Operand> places_;
  std::vector<const Instruction*> definitions_;
  Word uniform_halves_ = 0;
};

constexpr agx::Operand word_of(agx::Operand first, Word word) {
  return agx::reg(first.value + 2 * word);
}

constexpr agx::Operand resized(agx::Operand operand, agx::Width width) {
  operand.width = width;
  return operand;
}

// A comparison is computed where it is used. This says whether the operand is not 0.
Comparison select_condition(Emitter& emitter, Operand condition);
bool is_comparison(Op op);
bool tests_for_zero(const Instruction& in);
void select_arithmetic(Emitter& emitter, const Instruction& in);

}  // namespace litmus::compiler
