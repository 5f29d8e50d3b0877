// Arithmetic on Booleans, 32-bit integers and floats.
#include "compiler/spirv/componentwise.h"

namespace litmus::compiler::spirv {
namespace {

template <Op op>
Operand swapped(const Scalars& s) {
  return s(op, s.b, s.a);
}

template <Formula formula>
Operand negated(const Scalars& s) {
  return s.negation(formula(s));
}

template <Formula first, Formula second>
Operand either(const Scalars& s) {
  const Operand one = first(s);
  return s(Op::bit_or, one, second(s));
}

Operand signed_quotient(const Scalars& s) {
  const Operand dividend = s.magnitude(s.a);
  const Operand quotient = s(Op::udiv, dividend, s.magnitude(s.b));
  return s.with_sign(quotient, s(Op::bit_xor, s.a, s.b));
}

template <Formula quotient>
Operand remainder(const Scalars& s) {
  return s(Op::sub, s.a, s(Op::mul, quotient(s), s.b));
}

// Takes the divisor's sign.
Operand signed_modulus(const Scalars& s) {
  const Operand rest = remainder<signed_quotient>(s);
  const Operand opposite = s(Op::sless, s(Op::bit_xor, rest, s.b), 0);
  const Operand adjusted = s(Op::add, rest, s(Op::select, opposite, s.b, 0));
  return s(Op::select, rest, adjusted, 0);
}

template <Op shift_back>
Operand extract_field(const Scalars& s) {
  const Operand spare = s(Op::sub, 32, s.c);
  const Operand at_top = s(Op::shl, s.a, s(Op::sub, spare, s.b));
  return s(Op::select, s.c, s(shift_back, at_top, spare), 0);
}

Operand insert_field(const Scalars& s) {
  const Operand ones = s(Op::select, s.d, s(Op::ushr, ~Word{0}, s(Op::sub, 32, s.d)), 0);
  const Operand mask = s(Op::shl, ones, s.c);
  const Operand differing = s(Op::bit_xor, s.a, s(Op::shl, s.b, s.c));
  return s(Op::bit_xor, s.a, s(Op::bit_and, differing, mask));
}

Formula integer_formula(spv::Op opcode) {
  switch (opcode) {
    case spv::Op::OpIAdd: return directly<Op::add>;
    case spv::Op::OpISub: return directly<Op::sub>;
    case spv::Op::OpIMul: return directly<Op::mul>;
    case spv::Op::OpSNegate: return swapped<Op::sub>;
    case spv::Op::OpUDiv: return directly<Op::udiv>;
    case spv::Op::OpSDiv: return signed_quotient;
    case spv::Op::OpUMod: return remainder<directly<Op::udiv>>;
    case spv::Op::OpSRem: return remainder<signed_quotient>;
    case spv::Op::OpSMod: return signed_modulus;
    case spv::Op::OpLogicalAnd:
    case spv::Op::OpBitwiseAnd: return directly<Op::bit_and>;
    case spv::Op::OpLogicalOr:
    case spv::Op::OpBitwiseOr: return directly<Op::bit_or>;
    case spv::Op::OpBitwiseXor: return directly<Op::bit_xor>;
    case spv::Op::OpNot: return [](const Scalars& s) { return s(Op::bit_xor, s.a, ~Word{0}); };
    case spv::Op::OpShiftLeftLogical: return directly<Op::shl>;
    case spv::Op::OpShiftRightLogical: return directly<Op::ushr>;
    case spv::Op::OpShiftRightArithmetic: return directly<Op::sshr>;
    case spv::Op::OpBitCount: return directly<Op::bit_count>;
    case spv::Op::OpBitReverse: return directly<Op::bit_reverse>;
    case spv::Op::OpBitFieldUExtract: return extract_field<Op::ushr>;
    case spv::Op::OpBitFieldSExtract: return extract_field<Op::sshr>;
    case spv::Op::OpBitFieldInsert: return insert_field;
    case spv::Op::OpLogicalNot:
    case spv::Op::OpLogicalEqual:
    case spv::Op::OpIEqual: return directly<Op::equal>;
    case spv::Op::OpLogicalNotEqual:
    case spv::Op::OpINotEqual: return directly<Op::not_equal>;
    case spv::Op::OpULessThan: return directly<Op::uless>;
    case spv::Op::OpSLessThan: return directly<Op::sless>;
    case spv::Op::OpUGreaterThan: return swapped<Op::uless>;
    case spv::Op::OpSGreaterThan: return swapped<Op::sless>;
    case spv::Op::OpULessThanEqual: return negated<swapped<Op::uless>>;
    case spv::Op::OpSLessThanEqual: return negated<swapped<Op::sless>>;
    case spv::Op::OpUGreaterThanEqual: return negated<directly<Op::uless>>;
    case spv::Op::OpSGreaterThanEqual: return negated<directly<Op::sless>>;
    default: return nullptr;
  }
}

Formula float_formula(spv::Op opcode) {
  constexpr Formula equal = directly<Op::fequal>;
  constexpr Formula less = directly<Op::fless>;
  constexpr Formula greater = swapped<Op::fless>;
  switch (opcode) {
    case spv::Op::OpFAdd: return directly<Op::fadd>;
    case spv::Op::OpVectorTimesScalar:
    case spv::Op::OpFMul: return directly<Op::fmul>;
    case spv::Op::OpFNegate: return [](const Scalars& s) { return s.float_negation(s.a); };
    case spv::Op::OpFSub:
      return [](const Scalars& s) { return s(Op::fadd, s.a, s.float_negation(s.b)); };
    case spv::Op::OpFDiv:
      return [](const Scalars& s) { return s(Op::fmul, s.a, s(Op::freciprocal, s.b)); };
    case spv::Op::OpIsNan:
      return [](const Scalars& s) { return s.negation(s(Op::fequal, s.a, s.a)); };
    case spv::Op::OpFUnordLessThan: return negated<either<greater, equal>>;
    case spv::Op::OpFUnordGreaterThan: return negated<either<less, equal>>;
    case spv::Op::OpFUnordLessThanEqual: return negated<greater>;
    case spv::Op::OpFUnordGreaterThanEqual: return negated<less>;
    case spv::Op::OpFOrdEqual: return equal;
    case spv::Op::OpFUnordNotEqual: return negated<equal>;
    case spv::Op::OpFOrdNotEqual: return either<less, greater>;
    case spv::Op::OpFOrdLessThan: return less;
    case spv::Op::OpFOrdGreaterThan: return greater;
    case spv::Op::OpFOrdLessThanEqual: return either<less, equal>;
    case spv::Op::OpFOrdGreaterThanEqual: return either<greater, equal>;
    case spv::Op::OpDPdx:
    case spv::Op::OpDPdxFine: return directly<Op::derivative_x>;
    case spv::Op::OpDPdy:
    case spv::Op::OpDPdyFine: return directly<Op::derivative_y>;
    case spv::Op::OpConvertUToF: return directly<Op::unsigned_to_float>;
    case spv::Op::OpConvertSToF: return directly<Op::signed_to_float>;
    case spv::Op::OpConvertFToU: return directly<Op::float_to_unsigned>;
    case spv::Op::OpConvertFToS: return directly<Op::float_to_signed>;
    default: return nullptr;
  }
}

}  // namespace

void apply_componentwise(Context& context, const Inst& in, std::size_t first, Formula formula) {
  const Type& type = context.result_type(in);
  if (type.kind == Type::Kind::other) unsupported(type.name);
  if (type.kind != Type::Kind::scalar && type.kind != Type::Kind::vector) {
    invalid("expected a scalar or vector result");
  }
  Operands results(type.words);
  for (std::size_t component = 0; component < results.size(); ++component) {
    const auto operand = [&](std::size_t at) -> Operand {
      if (at >= in.size()) return 0;
      const Value& value = context.value(in.id(at));
      if (type.is_wide() || value.type->is_wide()) unsupported(in.name() + " on 64-bit numbers");
      return value.words.size() == 1 ? value.words[0]
                                     : context.words(in.id(at), results.size())[component];
    };
    results[component] = formula({context.builder, operand(first), operand(first + 1),
                                  operand(first + 2), operand(first + 3)});
  }
  context.define(in, std::move(results));
}

bool translate_arithmetic(Context& context, const Inst& in) {
  if (in.opcode() == spv::Op::OpDot) {
    if (context.result_type(in).is_wide()) unsupported(in.name() + " on 64-bit numbers");
    const Operands& a = context.value(in.id(2)).words;
    const Operands& b = context.words(in.id(3), a.size());
    Operand sum = sign_bit;  // -0 adds nothing, even to -0
    for (std::size_t i = 0; i < a.size(); ++i)
      sum = context.emit(Op::fadd, sum, context.emit(Op::fmul, a[i], b[i]));
    context.define(in, {sum});
    return true;
  }
  Formula formula = integer_formula(in.opcode());
  if (formula == nullptr) formula = float_formula(in.opcode());
  if (formula != nullptr) apply_componentwise(context, in, 2, formula);
  return formula != nullptr;
}

}  // namespace litmus::compiler::spirv
