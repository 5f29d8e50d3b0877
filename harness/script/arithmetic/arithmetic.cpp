// Sends each instruction to its function or its family.
#include "harness/script/arithmetic/arithmetic.h"

#include "harness/script/arithmetic/any_order.h"
#include "harness/script/arithmetic/lowering.h"

namespace litmus::script {
namespace {

using namespace arithmetic;

template <typename Opcode>
std::optional<Function> function_of(Opcode opcode, ScalarType type, const Precision& precision) {
  return is_float(type) ? float_function(opcode, format_of(type, precision))
                        : integer_function(opcode, type.bits);
}

std::optional<Function> converter(const Instance& x, spv::Op opcode) {
  using enum spv::Op;
  using enum Sign;
  const unsigned from = x.operand_type().bits;
  const unsigned to = x.result().type.bits;
  switch (opcode) {
    case OpUConvert: return resize_integer(is_unsigned, from, to);
    case OpSConvert: return resize_integer(is_signed, from, to);
    case OpConvertUToF: return integer_to_float(is_unsigned, from, x.result_format());
    case OpConvertSToF: return integer_to_float(is_signed, from, x.result_format());
    case OpConvertFToU: return float_to_integer(x.operand_format(), is_unsigned, to);
    case OpConvertFToS: return float_to_integer(x.operand_format(), is_signed, to);
    case OpFConvert:
      return resize_float(x.operand_format(), x.result_format(), x.computation.precision.rounding);
    default: return std::nullopt;
  }
}

Computed lower_core(const Instance& x, spv::Op opcode) {
  using enum spv::Op;
  const ScalarType type = x.operand_type();
  if (const auto function = function_of(opcode, type, x.computation.precision)) {
    return x.each_of_operands(*function);
  }
  if (const auto function = converter(x, opcode)) return x.each_of_operands(*function);

  const auto with_overflow = [&](spv::Op low) {
    const Registers lows = x.each_of_operands(scalar_function(low, type));
    return concatenated(lows, x.each_of_operands(overflow_function(opcode, type.bits)));
  };
  switch (opcode) {
    case OpIAddCarry: return with_overflow(OpIAdd);
    case OpISubBorrow: return with_overflow(OpISub);
    case OpUMulExtended:
    case OpSMulExtended: return with_overflow(OpIMul);
    case OpAny: return Registers{x.fold(scalar_function(OpLogicalOr, type), x.operand(0))};
    case OpAll: return Registers{x.fold(scalar_function(OpLogicalAnd, type), x.operand(0))};
    case OpBitcast: return bitcast(x);
    case OpBitFieldInsert:
      return x.each(bit_field_insert(type.bits), x.operand(0), x.operand(1),
                    x.each(bit_range(), x.operand(2), x.operand(3)));
    default: return is_float(type) ? lower_product(x, opcode) : lower_integer_dot(x, opcode);
  }
}

Computed lower_glsl(const Instance& x, GLSLstd450 opcode) {
  using enum Sign;
  if (const auto function = function_of(opcode, x.operand_type(), x.computation.precision)) {
    return x.each_of_operands(*function);
  }
  const Format from = x.operand_format();
  const Format to = x.result_format();
  const auto both = [&](Function first, Function second) {
    const Registers firsts = x.each_of_operands(first);
    return concatenated(firsts, x.each_of_operands(second));
  };
  const auto pack = [&](Sign sign, unsigned width) {
    return regrouped(x, x.each_of_operands(pack_normalised(sign, width, from)), width, 32);
  };
  const auto unpack = [&](Sign sign, unsigned width) {
    return x.each(unpack_normalised(sign, width, to), regrouped(x, x.operand(0), 32, width));
  };
  switch (opcode) {
    case GLSLstd450ModfStruct: return both(fractional_part(from), whole_part(from));
    case GLSLstd450FrexpStruct:
      return both(significand_of(from), exponent_of(from, x.result(1).type.bits));
    case GLSLstd450Ldexp:
      return x.each_of_operands(scale_by_exponent(from, x.operand_type(1).bits));
    case GLSLstd450PackUnorm4x8: return pack(is_unsigned, 8);
    case GLSLstd450PackSnorm4x8: return pack(is_signed, 8);
    case GLSLstd450PackUnorm2x16: return pack(is_unsigned, 16);
    case GLSLstd450PackSnorm2x16: return pack(is_signed, 16);
    case GLSLstd450UnpackUnorm4x8: return unpack(is_unsigned, 8);
    case GLSLstd450UnpackSnorm4x8: return unpack(is_signed, 8);
    case GLSLstd450UnpackUnorm2x16: return unpack(is_unsigned, 16);
    case GLSLstd450UnpackSnorm2x16: return unpack(is_signed, 16);
    case GLSLstd450PackHalf2x16: {
      const Registers halves = x.each_of_operands(resize_float(from, Format::half));
      return regrouped(x, x.each(bits_of_float(16), halves), 16, 32);
    }
    case GLSLstd450UnpackHalf2x16:
      return x.each(resize_float(Format::half, to), regrouped(x, x.operand(0), 32, 16));
    case GLSLstd450PackDouble2x32:
    case GLSLstd450UnpackDouble2x32: return bitcast(x);
    default: return lower_geometry(x, opcode);
  }
}

bool lacks_values(const Computation& computation) {
  return computation.operands.empty() || computation.results.empty();
}

}  // namespace

Computed lower_arithmetic(Emitter& emitter, spv::Op opcode, const Computation& computation) {
  if (lacks_values(computation)) return std::nullopt;
  const bool moves = opcode == spv::Op::OpBitcast || opcode == spv::Op::OpTranspose;
  return with_precision(emitter, computation, moves ? Relaxing::everything : Relaxing::integers,
                        [&](const Instance& x) { return lower_core(x, opcode); });
}

Computed lower_extended(Emitter& emitter, std::uint32_t opcode, const Computation& computation) {
  if (lacks_values(computation) || opcode >= GLSLstd450Count) return std::nullopt;
  return with_precision(emitter, computation, Relaxing::integers, [&](const Instance& x) {
    return lower_glsl(x, static_cast<GLSLstd450>(opcode));
  });
}

Computed lower_subgroup(Emitter& emitter, spv::Op opcode, const Computation& computation,
                        std::uint32_t subgroup_size) {
  return with_precision(emitter, computation, Relaxing::everything, [&](const Instance& x) {
    if (Computed results = lower_ballot(x, opcode, subgroup_size)) return results;
    if (Computed results = lower_shuffle(x, opcode, subgroup_size)) return results;
    return lower_reduction(x, opcode, subgroup_size);
  });
}

Function scalar_function(spv::Op opcode, ScalarType type) {
  return function_of(opcode, type, {}).value();
}

std::optional<Update> atomic_update(spv::Op opcode, ScalarType type) {
  using enum spv::Op;
  const auto commuting = [&](auto plain) {
    return Update{function_of(plain, type, {}).value(), true};
  };
  switch (opcode) {
    case OpAtomicExchange:
      return Update{{[](std::uint32_t, const Scalar&, const Scalar& operand, const Scalar&) {
        return operand;
      }}};
    case OpAtomicIIncrement:
    case OpAtomicIAdd: return commuting(OpIAdd);
    case OpAtomicIDecrement:
    case OpAtomicISub: return Update{scalar_function(OpIAdd, type), true, true};
    case OpAtomicAnd: return commuting(OpBitwiseAnd);
    case OpAtomicOr: return commuting(OpBitwiseOr);
    case OpAtomicXor: return commuting(OpBitwiseXor);
    case OpAtomicUMin: return commuting(GLSLstd450UMin);
    case OpAtomicUMax: return commuting(GLSLstd450UMax);
    case OpAtomicSMin: return commuting(GLSLstd450SMin);
    case OpAtomicSMax: return commuting(GLSLstd450SMax);
    case OpAtomicFMinEXT: return commuting(GLSLstd450NMin);
    case OpAtomicFMaxEXT: return commuting(GLSLstd450NMax);
    case OpAtomicFAddEXT: return Update{atomic_float_add(format_of(type)), true};
    default: return std::nullopt;
  }
}

}  // namespace litmus::script
