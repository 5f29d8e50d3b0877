#include "compiler/backend/emitter.h"
#include "compiler/errors.h"

namespace litmus::compiler {
namespace {

using agx::Condition;
using agx::immediate;

// The hardware takes a count modulo 128, and the IR modulo 32.
agx::Operand shift_count(Emitter& emitter, Operand count) {
  if (!count.is_value()) return immediate(count.bits % 32);
  return emitter.compute({.op = agx::Op::bitop,
                          .src = {emitter.source(count), immediate(31)},
                          .truth_table = agx::TruthTable::a_and_b});
}

class ArithmeticSelector {
 public:
  ArithmeticSelector(Emitter& emitter, const Instruction& in) : emitter_(emitter), in_(in) {}

  agx::Instruction select() {
    using agx::Conversion;
    switch (in_.op) {
      case Op::add: return add();
      case Op::sub: return {.op = agx::Op::isub, .src = {source(0), source(1)}};
      case Op::mul:
      case Op::umul_high: return {.op = agx::Op::imad, .src = {source(0), source(1), immediate(0)}};
      case Op::bit_and: return bitwise(agx::TruthTable::a_and_b);
      case Op::bit_or: return bitwise(agx::TruthTable::a_or_b);
      case Op::bit_xor: return bitwise(agx::TruthTable::a_xor_b);
      case Op::shl: return {.op = agx::Op::bfi, .src = {immediate(0), source(0), count()}};
      case Op::ushr: return {.op = agx::Op::bfeil, .src = {immediate(0), source(0), count()}};
      case Op::sshr: return {.op = agx::Op::asr, .src = {source(0), count()}};
      case Op::umin: return extreme(Condition::ult);
      case Op::umax: return extreme(Condition::ugt);
      case Op::smin: return extreme(Condition::slt);
      case Op::smax: return extreme(Condition::sgt);
      case Op::bit_count: return {.op = agx::Op::popcount, .src = {source(0)}};
      case Op::bit_reverse: return {.op = agx::Op::bitrev, .src = {source(0)}};
      case Op::find_msb: return {.op = agx::Op::find_msb, .src = {source(0)}};
      case Op::fadd: return {.op = agx::Op::fadd, .src = {in_register(0), in_register(1)}};
      case Op::fmul: return {.op = agx::Op::fmul, .src = {in_register(0), in_register(1)}};
      case Op::subgroup_or:
        return {
            .op = agx::Op::reduce, .src = {in_register(0)}, .reduction = agx::Reduction::bit_or};
      case Op::freciprocal: return float_function(agx::FloatFunction::reciprocal);
      case Op::ffloor: return float_function(agx::FloatFunction::floor);
      case Op::fround_even: return float_function(agx::FloatFunction::round_even);
      case Op::derivative_x: return float_function(agx::FloatFunction::dfdx);
      case Op::derivative_y: return float_function(agx::FloatFunction::dfdy);
      case Op::unsigned_to_float: return convert(Conversion::u32_to_f);
      case Op::signed_to_float: return convert(Conversion::s32_to_f);
      case Op::float_to_unsigned: return convert(Conversion::f_to_u32);
      case Op::float_to_signed: return convert(Conversion::f_to_s32);
      default: throw InvalidIr("an operation that should have been lowered reached selection");
    }
  }

 private:
  agx::Operand source(std::size_t index) { return emitter_.source(in_.operands[index]); }
  agx::Operand in_register(std::size_t index) { return emitter_.in_register(in_.operands[index]); }
  agx::Operand count() { return shift_count(emitter_, in_.operands[1]); }

  agx::Instruction add() {
    const Operand b = in_.operands[1];
    if (b.is_constant() && -b.bits <= 0xff) {
      return {.op = agx::Op::isub, .src = {source(0), immediate(-b.bits)}};
    }
    return {.op = agx::Op::iadd, .src = {source(0), source(1)}};
  }

  agx::Instruction bitwise(agx::TruthTable table) {
    return {.op = agx::Op::bitop, .src = {source(0), source(1)}, .truth_table = table};
  }

  agx::Instruction extreme(Condition first_wins) {
    const agx::Operand a = source(0);
    const agx::Operand b = source(1);
    return {.op = agx::Op::icmpsel, .src = {a, b, a, b}, .condition = first_wins};
  }

  agx::Instruction float_function(agx::FloatFunction function) {
    return {.op = agx::Op::funary, .src = {in_register(0)}, .float_function = function};
  }

  agx::Instruction convert(agx::Conversion conversion) {
    return {.op = agx::Op::convert,
            .src = {in_register(0)},
            .conversion = conversion,
            .round_to_nearest = in_.op == Op::unsigned_to_float || in_.op == Op::signed_to_float};
  }

  Emitter& emitter_;
  const Instruction& in_;
};

}  // namespace

bool is_comparison(Op op) {
  return (op >= Op::equal && op <= Op::sless) || op == Op::fequal || op == Op::fless;
}

bool tests_for_zero(const Instruction& in) {
  return (in.op == Op::equal || in.op == Op::not_equal) && in.operands[1] == Operand(0);
}

Comparison select_condition(Emitter& emitter, Operand condition) {
  bool inverted = false;
  const Instruction* in = emitter.definition(condition);
  for (; in != nullptr && tests_for_zero(*in); in = emitter.definition(condition)) {
    inverted ^= in->op == Op::equal;
    condition = in->operands[0];
  }
  if (in == nullptr || !is_comparison(in->op)) {
    return {.a = emitter.source(condition), .b = immediate(0), .inverted = !inverted};
  }
  if (in->op == Op::fequal || in->op == Op::fless) {
    return {.a = emitter.in_register(in->operands[0]),
            .b = emitter.in_register(in->operands[1]),
            .on_floats = in->op == Op::fless ? agx::FloatCondition::lt : agx::FloatCondition::eq,
            .inverted = inverted};
  }
  const Condition if_ordered = in->op == Op::uless ? Condition::ult : Condition::slt;
  return {.a = emitter.source(in->operands[0]),
          .b = emitter.source(in->operands[1]),
          .condition = in->op == Op::uless || in->op == Op::sless ? if_ordered : Condition::eq,
          .inverted = inverted != (in->op == Op::not_equal)};
}

void select_arithmetic(Emitter& emitter, const Instruction& in) {
  const ValueId result = in.results[0];
  if (is_comparison(in.op)) {
    const Comparison comparison = select_condition(emitter, result);
    return emitter.select(emitter.place(result), comparison, immediate(1), immediate(0));
  }
  if (in.op == Op::select) {
    const Comparison comparison = select_condition(emitter, in.operands[0]);
    const agx::Operand taken = emitter.source(in.operands[1]);
    const agx::Operand otherwise = emitter.source(in.operands[2]);
    return emitter.select(emitter.place(result), comparison, taken, otherwise);
  }
  agx::Instruction selected = ArithmeticSelector(emitter, in).select();
  if (in.op == Op::umul_high) {
    selected.dest = resized(emitter.new_register(2), agx::Width::b64);
    emitter.bind(result, word_of(selected.dest, 1));
  } else {
    selected.dest = emitter.place(result);
  }
  emitter.emit(selected);
}

}  // namespace litmus::compiler
