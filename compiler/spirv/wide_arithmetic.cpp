// 64-bit integers as pairs of words. Kernels have them for ids, and shaders for addresses.
#include "compiler/spirv/context.h"

namespace litmus::compiler::spirv {
namespace {

struct Wide {
  Operand low, high;
};

class WideArithmetic {
 public:
  explicit WideArithmetic(Builder& builder) : builder_(builder) {}

  // A result of one word is the low one.
  std::optional<Wide> compute(spv::Op opcode, Wide a, Wide b) {
    switch (opcode) {
      case spv::Op::OpUConvert:
      case spv::Op::OpSConvert: return a;
      case spv::Op::OpIAdd: return add(a, b);
      case spv::Op::OpISub: return subtract(a, b);
      case spv::Op::OpSNegate: return subtract({}, a);
      case spv::Op::OpIMul: return multiply(a, b);
      case spv::Op::OpBitwiseAnd: return each(Op::bit_and, a, b);
      case spv::Op::OpBitwiseOr: return each(Op::bit_or, a, b);
      case spv::Op::OpBitwiseXor: return each(Op::bit_xor, a, b);
      case spv::Op::OpNot: return each(Op::bit_xor, a, {~Word{0}, ~Word{0}});
      case spv::Op::OpShiftLeftLogical: return shift_left(a, b.low);
      case spv::Op::OpShiftRightLogical: return shift_right(Op::ushr, a, b.low);
      case spv::Op::OpShiftRightArithmetic: return shift_right(Op::sshr, a, b.low);
      case spv::Op::OpIEqual: return negate(differ(a, b));
      case spv::Op::OpINotEqual: return negate(negate(differ(a, b)));
      case spv::Op::OpULessThan: return less(Op::uless, a, b);
      case spv::Op::OpSLessThan: return less(Op::sless, a, b);
      case spv::Op::OpUGreaterThan: return less(Op::uless, b, a);
      case spv::Op::OpSGreaterThan: return less(Op::sless, b, a);
      case spv::Op::OpULessThanEqual: return negate(less(Op::uless, b, a));
      case spv::Op::OpSLessThanEqual: return negate(less(Op::sless, b, a));
      case spv::Op::OpUGreaterThanEqual: return negate(less(Op::uless, a, b));
      case spv::Op::OpSGreaterThanEqual: return negate(less(Op::sless, a, b));
      default: return std::nullopt;
    }
  }

 private:
  Operand emit(Op op, Operand a, Operand b, Operand c = {}) { return builder_.emit(op, a, b, c); }

  Wide each(Op op, Wide a, Wide b) { return {emit(op, a.low, b.low), emit(op, a.high, b.high)}; }
  Wide negate(Wide boolean) { return {emit(Op::equal, boolean.low, 0)}; }

  Wide differ(Wide a, Wide b) {
    const Wide bits = each(Op::bit_xor, a, b);
    return {emit(Op::bit_or, bits.low, bits.high)};
  }

  Wide add(Wide a, Wide b) {
    const Wide sum = each(Op::add, a, b);
    return {sum.low, emit(Op::add, sum.high, emit(Op::uless, sum.low, b.low))};
  }

  Wide subtract(Wide a, Wide b) {
    const Wide difference = each(Op::sub, a, b);
    return {difference.low, emit(Op::sub, difference.high, emit(Op::uless, a.low, b.low))};
  }

  Wide multiply(Wide a, Wide b) {
    const Wide cross = each(Op::mul, a, {b.high, b.low});
    const Operand carried = emit(Op::umul_high, a.low, b.low);
    return {emit(Op::mul, a.low, b.low),
            emit(Op::add, carried, emit(Op::add, cross.low, cross.high))};
  }

  Wide less(Op high_less, Wide a, Wide b) {
    const Operand by_low = emit(Op::uless, a.low, b.low);
    const Operand by_high = emit(high_less, a.high, b.high);
    return {emit(Op::select, emit(Op::equal, a.high, b.high), by_low, by_high)};
  }

  // The bits that a shift by `count` modulo 32 pushes out of a word, at the far end of the next.
  Operand spilled(Op opposite, Operand word, Operand count) {
    const Operand once = emit(opposite, word, 1);
    return emit(opposite, once, emit(Op::bit_xor, count, 31));
  }

  Wide pick(Operand count, Wide from_32, Wide below_32) {
    const Operand is_long_shift = emit(Op::bit_and, count, 32);
    return {emit(Op::select, is_long_shift, from_32.low, below_32.low),
            emit(Op::select, is_long_shift, from_32.high, below_32.high)};
  }

  Wide shift_left(Wide a, Operand count) {
    const Wide moved = each(Op::shl, a, {count, count});
    const Operand high = emit(Op::bit_or, moved.high, spilled(Op::ushr, a.low, count));
    return pick(count, {0, moved.low}, {moved.low, high});
  }

  Wide shift_right(Op op, Wide a, Operand count) {
    const Wide moved{emit(Op::ushr, a.low, count), emit(op, a.high, count)};
    const Operand low = emit(Op::bit_or, moved.low, spilled(Op::shl, a.high, count));
    const Operand fill = op == Op::sshr ? emit(Op::sshr, a.high, 31) : Operand(0);
    return pick(count, {moved.high, fill}, {low, moved.high});
  }

  Builder& builder_;
};

bool is_integer_operation(spv::Op opcode) {
  const auto within = [&](spv::Op first, spv::Op last) {
    return opcode >= first && opcode <= last;
  };
  return within(spv::Op::OpSNegate, spv::Op::OpIMul) ||
         within(spv::Op::OpIEqual, spv::Op::OpSLessThanEqual) ||
         within(spv::Op::OpShiftRightLogical, spv::Op::OpNot);
}

Wide widened_component(Context& context, const Inst& in, std::size_t at, Word component) {
  if (at >= in.size()) return {};
  const Value& value = context.value(in.id(at));
  const Part part =
      value.type->kind == Type::Kind::scalar ? Part{value.type} : part_of(*value.type, component);
  if (part.type->kind != Type::Kind::scalar) invalid("expected an integer");
  const Operand low = value.words[part.word];
  if (part.type->is_wide()) return {low, value.words[part.word + 1]};
  return {low, in.opcode() == spv::Op::OpSConvert ? context.emit(Op::sshr, low, 31) : Operand(0)};
}

}  // namespace

bool translate_wide_arithmetic(Context& context, const Inst& in) {
  const bool converts = in.opcode() == spv::Op::OpUConvert || in.opcode() == spv::Op::OpSConvert;
  if (!converts &&
      !(is_integer_operation(in.opcode()) && context.value(in.id(2)).type->is_wide())) {
    return false;
  }
  const Type& type = context.result_type(in);
  Operands words;
  for (Word i = 0; i < (type.kind == Type::Kind::vector ? type.length : 1); ++i) {
    const Wide a = widened_component(context, in, 2, i);
    const Wide b = widened_component(context, in, 3, i);
    const auto result = WideArithmetic(context.builder).compute(in.opcode(), a, b);
    if (!result) return false;
    words.push_back(result->low);
    if (type.is_wide()) words.push_back(result->high);
  }
  context.define(in, std::move(words));
  return true;
}

}  // namespace litmus::compiler::spirv
