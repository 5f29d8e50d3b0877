#include "compiler/backend/emitter.h"

#include <algorithm>
#include <utility>

#include "compiler/limits.h"

namespace litmus::compiler {

Emitter::Emitter(const Shader& source)
    : shader(source),
      machine{{source.stage, source.workgroup_size, source.sample_shading}},
      places_(source.value_count),
      definitions_(source.value_count) {
  for_each_instruction(shader.entry(), [&](const Instruction& in) {
    for (const ValueId result : in.results) definitions_[slot(result)] = &in;
  });
  // An image instruction can name only the lowest uniforms.
  const auto is_image = [](const Variable& variable) { return variable.storage == Storage::image; };
  if (std::any_of(shader.variables.begin(), shader.variables.end(), is_image)) {
    uniform(Uniform::Kind::descriptors);
  }
}

agx::Operand Emitter::compute(agx::Instruction instruction) {
  instruction.dest = new_register();
  emit(instruction);
  return instruction.dest;
}

agx::Operand Emitter::uniform(Uniform::Kind kind, Word index) {
  std::vector<Uniform>& uniforms = machine.interface.uniforms;
  const agx::Width width = Uniform{kind}.is_address() ? agx::Width::b64 : agx::Width::b32;
  for (const Uniform& known : uniforms) {
    if (known.kind == kind && known.index == index) return agx::uniform(known.first_half, width);
  }
  const Word size = agx::halves(width);
  const Word first = (uniform_halves_ + size - 1) / size * size;
  uniform_halves_ = first + size;
  max_uniform_words.check(uniform_halves_ / 2);
  uniforms.push_back({kind, index, first});
  return agx::uniform(first, width);
}

agx::Operand Emitter::place(ValueId value) {
  if (places_[slot(value)].is_none()) bind(value, new_register());
  return places_[slot(value)];
}

agx::Operand Emitter::source(Operand operand) {
  return operand.is_value() || operand.bits <= 0xff ? movable(operand) : in_register(operand);
}

agx::Operand Emitter::in_register(Operand operand) {
  if (operand.is_value() && place(operand.value()).is_register()) return place(operand.value());
  return gather({&operand, 1});
}

agx::Operand Emitter::gather(std::span<const Operand> words) {
  const agx::Operand first = new_register(words.size());
  for (Word i = 0; i < words.size(); ++i) move(word_of(first, i), movable(words[i]));
  return first;
}

agx::Operand Emitter::movable(Operand operand) {
  return operand.is_value() ? place(operand.value()) : agx::immediate(operand.bits);
}

void Emitter::move(agx::Operand to, agx::Operand from) {
  if (from.is_immediate()) return emit({agx::Op::mov_imm, to, {from}});
  if (from != to) emit({agx::Op::bitop, to, {from, agx::immediate(0)}});
}

void Emitter::select(agx::Operand to, const Comparison& comparison, agx::Operand taken,
                     agx::Operand otherwise) {
  if (comparison.inverted) std::swap(taken, otherwise);
  emit({.op = comparison.on_floats ? agx::Op::fcmpsel : agx::Op::icmpsel,
        .dest = to,
        .src = {comparison.a, comparison.b, taken, otherwise},
        .condition = comparison.condition,
        .float_condition = comparison.on_floats.value_or(agx::FloatCondition::eq)});
}

}  // namespace litmus::compiler
