#include "compiler/ir/builder.h"

#include <bit>
#include <utility>

#include "compiler/ir/effects.h"
#include "compiler/ir/evaluate.h"
#include "compiler/limits.h"

namespace litmus::compiler {
namespace {

std::optional<Operand> simplify_with_constant(Op op, Operand a, Word b) {
  const auto when = [](bool applies, Operand result) {
    return applies ? std::optional(result) : std::nullopt;
  };
  switch (op) {
    case Op::add:
    case Op::sub:
    case Op::bit_or:
    case Op::bit_xor: return when(b == 0, a);
    case Op::shl:
    case Op::ushr:
    case Op::sshr: return when(b % 32 == 0, a);
    case Op::mul: return b == 0 ? Operand(0) : when(b == 1, a);
    case Op::udiv: return when(b == 1, a);
    case Op::umul_high: return when(b <= 1, 0);
    case Op::bit_and: return b == 0 ? Operand(0) : when(b == ~Word{0}, a);
    case Op::uless: return when(b == 0, 0);
    default: return std::nullopt;
  }
}

std::optional<Operand> simplify_with_itself(Op op, Operand a) {
  switch (op) {
    case Op::bit_and:
    case Op::bit_or: return a;
    case Op::equal: return 1;
    case Op::sub:
    case Op::bit_xor:
    case Op::not_equal:
    case Op::uless:
    case Op::sless: return 0;
    default: return std::nullopt;
  }
}

}  // namespace

std::optional<Operand> simplify(Op op, Operand a, Operand b, Operand c) {
  if (!is_arithmetic(op)) return std::nullopt;
  if (op == Op::select) {
    if (!a.is_value()) return a.bits != 0 ? b : c;
    return b == c ? std::optional(b) : std::nullopt;
  }
  if (!a.is_value() && !b.is_value()) return evaluate(op, a.bits, b.bits);
  if (a == b) return simplify_with_itself(op, a);
  if (effects_of(op).commutes && a.is_constant()) std::swap(a, b);
  return b.is_constant() ? simplify_with_constant(op, a, b.bits) : std::nullopt;
}

ValueId Builder::new_value() {
  max_values.check(shader_->value_count);
  return shader_->new_value();
}

BlockId Builder::new_block(std::size_t parameters) {
  const auto id = static_cast<BlockId>(function_->blocks.size());
  Block& added = function_->blocks.emplace_back();
  max_blocks.check(function_->blocks.size());
  while (added.parameters.size() < parameters) added.parameters.push_back(new_value());
  return id;
}

Operands Builder::parameters(BlockId id) {
  return {block(id).parameters.begin(), block(id).parameters.end()};
}

void Builder::keep(Instruction instruction) {
  block().instructions.push_back(std::move(instruction));
  max_block_instructions.check(block().instructions.size());
}

Operands Builder::append(Instruction instruction, std::size_t results) {
  instruction.results.resize(results);
  for (ValueId& result : instruction.results) result = new_value();
  Operands values(instruction.results.begin(), instruction.results.end());
  keep(std::move(instruction));
  return values;
}

Operand Builder::emit(Op op, Operand a, Operand b, Operand c) {
  if (const auto known = simplify(op, a, b, c)) return *known;
  const Effects& effects = effects_of(op);
  if (effects.commutes && a.is_constant()) std::swap(a, b);
  if ((op == Op::mul || op == Op::udiv) && b.is_constant() && std::has_single_bit(b.bits)) {
    op = op == Op::mul ? Op::shl : Op::ushr;
    b = std::countr_zero(b.bits);
  }
  const ValueId result = new_value();
  Instruction instruction{.op = op, .operands = {a, b, c}, .results = {result}};
  instruction.operands.resize(effects.operands);
  keep(std::move(instruction));
  return result;
}

Operand Builder::input(Input which) {
  const ValueId result = new_value();
  keep({.op = Op::input, .results = {result}, .input = which});
  return result;
}

Operands Builder::choose(Operand condition, const Arm& taken, const Arm& otherwise) {
  const BlockId first = new_block();
  const BlockId second = new_block();
  block().exit = Exit::branch(condition, {first}, {second});

  move_to(first);
  Operands values = taken();
  const BlockId join = new_block(values.size());
  block().exit = Exit::jump({join, std::move(values)});

  move_to(second);
  values = otherwise();
  block().exit = Exit::jump({join, std::move(values)});

  move_to(join);
  return parameters(join);
}

}  // namespace litmus::compiler
