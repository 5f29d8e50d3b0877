#include "harness/execute/interpreter/lanes/arithmetic.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <optional>

#include "litmus/half.h"

namespace litmus::interpreter {
namespace {

using agx::Instruction;
using agx::Op;
using agx::Operand;
using agx::Width;
using Wide = __int128;

template <typename Predicate>
LaneSet lanes_where(LaneSet lanes, Predicate holds) {
  LaneSet result = 0;
  for (const unsigned lane : Members(lanes)) result |= LaneSet{holds(lane)} << lane;
  return result;
}

float flush_subnormal(float value) {
  return std::fpclassify(value) == FP_SUBNORMAL ? std::copysign(0.0F, value) : value;
}

float read_float(const Registers& registers, const Operand& operand, unsigned lane) {
  const auto bits = static_cast<std::uint32_t>(registers.read(operand, lane));
  float value = operand.is_immediate()        ? agx::small_float(bits)
                : operand.width == Width::b16 ? from_half(bits)
                                              : std::bit_cast<float>(bits);
  if (operand.absolute) value = std::fabs(value);
  return flush_subnormal(operand.negate ? -value : value);
}

std::uint32_t float_result(const Instruction& instruction, float value) {
  if (instruction.saturate) value = value > 0 ? std::min(value, 1.0F) : 0;
  if (instruction.dest.width == Width::b16) return to_half(value);
  if (std::isnan(value)) value = NAN;  // hosts differ in the sign of the NaNs that they make
  return std::bit_cast<std::uint32_t>(flush_subnormal(value));
}

LaneSet compare_integers(const Instruction& instruction, const Registers& registers,
                         LaneSet lanes) {
  constexpr unsigned signed_code = 4;
  const auto code = static_cast<unsigned>(instruction.condition);
  const auto source = [&](unsigned s, unsigned lane) -> std::int64_t {
    const std::uint64_t value = registers.read(instruction.src[s], lane);
    return (code & signed_code) != 0 ? sign_extended(value, instruction.src[s].width) : value;
  };
  const auto where = [&](auto relation) {
    return lanes_where(lanes, [&](unsigned l) { return relation(source(0, l), source(1, l)); });
  };
  switch (static_cast<agx::Condition>(code & ~(signed_code | agx::inverted_condition))) {
    case agx::Condition::eq: return where(std::equal_to());
    case agx::Condition::ult: return where(std::less());
    case agx::Condition::ugt: return where(std::greater());
    default: throw NotModelled{"this condition"};
  }
}

LaneSet compare_floats(const Instruction& instruction, const Registers& registers, LaneSet lanes) {
  const auto code = static_cast<unsigned>(instruction.float_condition);
  const auto where = [&](auto relation) {
    return lanes_where(lanes, [&](unsigned lane) {
      return relation(read_float(registers, instruction.src[0], lane),
                      read_float(registers, instruction.src[1], lane));
    });
  };
  switch (static_cast<agx::FloatCondition>(code & ~agx::inverted_condition)) {
    case agx::FloatCondition::eq: return where(std::equal_to());
    case agx::FloatCondition::lt: return where(std::less());
    case agx::FloatCondition::gt: return where(std::greater());
    case agx::FloatCondition::least:
      return where([](float a, float b) { return !std::isnan(a) && !(a >= b); });
    case agx::FloatCondition::greatest:
      return where([](float a, float b) { return !std::isnan(a) && !(a <= b); });
    case agx::FloatCondition::ge: return where(std::greater_equal());
    case agx::FloatCondition::le: return where(std::less_equal());
    default: throw NotModelled{"this condition"};
  }
}

std::uint64_t clamp_to(Wide value, unsigned bits, bool is_signed) {
  const Wide lowest = is_signed ? -(Wide{1} << (bits - 1)) : 0;
  return std::clamp(value, lowest, lowest + (Wide{1} << bits) - 1);
}

std::uint64_t multiply_add(const Instruction& instruction, const Registers& registers,
                           unsigned lane) {
  const auto source = [&](unsigned s) -> Wide {
    return static_cast<std::int64_t>(registers.read_extended(instruction.src[s], lane));
  };
  const bool multiplies = instruction.op == Op::imad || instruction.op == Op::imsub;
  const bool subtracts = instruction.op == Op::isub || instruction.op == Op::imsub;
  const Wide product = multiplies ? source(0) * source(1) : source(0);
  const Wide addend = instruction.shift > 4 ? 0 : source(multiplies ? 2 : 1) << instruction.shift;
  const Wide sum = subtracts ? product - addend : product + addend;
  if (!instruction.saturate) return sum;

  const auto any_source = [&](auto has) {
    return std::any_of(instruction.src.begin(), instruction.src.end(), has);
  };
  if (instruction.shift != 0 || instruction.dest.width == Width::b64 ||
      any_source([](const Operand& o) { return o.width == Width::b64; })) {
    throw NotModelled{"saturation with a shift or 64 bits"};
  }
  return clamp_to(sum, bits_in(instruction.dest.width),
                  any_source([](const Operand& o) { return o.sign_extend; }));
}

std::uint64_t bit_field(const Instruction& instruction, std::uint64_t a, std::uint64_t b,
                        std::uint64_t c) {
  const std::uint64_t mask =
      (1ULL << (instruction.field_bits == 0 ? 32 : instruction.field_bits)) - 1;
  const unsigned shift = c & 0x7f;
  const auto left = [shift](std::uint64_t v) { return shift < 64 ? v << shift : 0; };
  const auto right = [shift](std::uint64_t v) { return shift < 64 ? v >> shift : 0; };
  if (instruction.op == Op::bfi) return (a & ~left(mask)) | left(b & mask);
  if (instruction.op == Op::bfeil) return (a & ~mask) | (right(b) & mask);
  return right(b << 32 | a) & mask;
}

std::uint64_t apply_truth_table(agx::TruthTable table, std::uint64_t a, std::uint64_t b) {
  const auto rows = static_cast<unsigned>(table);
  if (rows == 0b0011 || rows == 0b1100) throw NotModelled{"a truth table that ignores `a`"};
  const auto row = [rows](unsigned index) { return -std::uint64_t{rows >> index & 1}; };
  return (row(0) & ~a & ~b) | (row(1) & a & ~b) | (row(2) & ~a & b) | (row(3) & a & b);
}

std::uint64_t reverse_bits(std::uint64_t a) {
  std::uint64_t result = 0;
  for (const unsigned bit : Members(a)) result |= 1U << (31 - bit);
  return result;
}

std::uint64_t spread_bits(std::uint64_t a) {
  std::uint64_t result = 0;
  for (const unsigned bit : Members(a & 0xffff)) result |= 1U << 2 * bit;
  return result;
}

std::uint64_t convert(const Instruction& instruction, const Registers& registers, unsigned lane) {
  const std::uint64_t bits = registers.read(instruction.src[0], lane);
  const auto to_float = [&](double exact) {
    auto value = static_cast<float>(exact);
    if (instruction.dest.width == Width::b16) value = from_half(to_half(value));
    if (!instruction.round_to_nearest && std::fabs(value) > std::fabs(exact)) {
      value = instruction.dest.width == Width::b16 ? from_half(to_half(value) - 1)
                                                   : std::nextafter(value, 0.0F);
    }
    return float_result(instruction, value);
  };
  const auto to_integer = [&](unsigned size, bool is_signed) -> std::uint64_t {
    const float value = read_float(registers, instruction.src[0], lane);
    if (std::isnan(value)) return 0;
    const float whole = instruction.round_to_nearest ? std::nearbyint(value) : std::trunc(value);
    return clamp_to(static_cast<std::int64_t>(std::clamp(whole, -0x1p40F, 0x1p40F)), size,
                    is_signed);
  };
  using enum agx::Conversion;
  switch (instruction.conversion) {
    case u8_to_f: return to_float(static_cast<std::uint8_t>(bits));
    case s8_to_f: return to_float(static_cast<std::int8_t>(bits));
    case u16_to_f: return to_float(static_cast<std::uint16_t>(bits));
    case s16_to_f: return to_float(static_cast<std::int16_t>(bits));
    case u32_to_f: return to_float(static_cast<std::uint32_t>(bits));
    case s32_to_f: return to_float(static_cast<std::int32_t>(bits));
    case f_to_u16: return to_integer(16, false);
    case f_to_s16: return to_integer(16, true);
    case f_to_u32: return to_integer(32, false);
    case f_to_s32: return to_integer(32, true);
  }
  throw NotModelled{"this conversion"};
}

float float_arithmetic(const Instruction& instruction, const Registers& registers, unsigned lane) {
  const auto source = [&](unsigned s) { return read_float(registers, instruction.src[s], lane); };
  const auto slope = [&](unsigned axis) {
    return read_float(registers, instruction.src[0], lane | axis) -
           read_float(registers, instruction.src[0], lane & ~axis);
  };
  const Op op = instruction.op;
  if (op == Op::fadd || op == Op::hadd) return source(0) + source(1);
  if (op == Op::fmul || op == Op::hmul) return source(0) * source(1);
  if (op == Op::ffma) return std::fma(source(0), source(1), source(2));
  // Rounded to a float first, the sum could land on a tie between two halves.
  if (op == Op::hfma) return from_half(to_half(double{source(0)} * source(1) + source(2)));
  switch (instruction.float_function) {
    case agx::FloatFunction::floor: return std::floor(source(0));
    case agx::FloatFunction::ceil: return std::ceil(source(0));
    case agx::FloatFunction::trunc: return std::trunc(source(0));
    case agx::FloatFunction::round_even: return std::nearbyint(source(0));
    case agx::FloatFunction::reciprocal: return 1 / source(0);
    case agx::FloatFunction::rsqrt_for_sqrt:
      return source(0) == 0 || source(0) == HUGE_VALF ? 1 : 1 / std::sqrt(source(0));
    case agx::FloatFunction::rsqrt: return static_cast<float>(1 / std::sqrt(double{source(0)}));
    case agx::FloatFunction::log2: return static_cast<float>(std::log2(double{source(0)}));
    case agx::FloatFunction::exp2: return static_cast<float>(std::exp2(double{source(0)}));
    case agx::FloatFunction::dfdx: return slope(1);
    case agx::FloatFunction::dfdy: return slope(2);
  }
  throw NotModelled{"this float function"};
}

}  // namespace

// In the order of the lanes. The hardware's order is not known, and Vulkan allows any.
std::uint32_t reduce_floats(const Instruction& instruction, const Registers& registers,
                            LaneSet lanes) {
  const auto fold = [&](float identity, auto combine) {
    std::optional<float> result;
    for (const unsigned lane : Members(lanes)) {
      const float value = read_float(registers, instruction.src[0], lane);
      result = result ? flush_subnormal(combine(*result, value)) : value;
    }
    return float_result(instruction, result.value_or(identity));
  };
  constexpr float infinity = std::numeric_limits<float>::infinity();
  switch (instruction.reduction) {
    case agx::Reduction::fadd: return fold(0, std::plus());
    case agx::Reduction::fmul: return fold(1, std::multiplies());
    case agx::Reduction::fmin:
      return fold(infinity, [](float a, float b) { return std::fmin(a, b); });
    case agx::Reduction::fmax:
      return fold(-infinity, [](float a, float b) { return std::fmax(a, b); });
    default: throw NotModelled{"this reduction"};
  }
}

LaneSet lanes_meeting_condition(const Instruction& instruction, const Registers& registers,
                                LaneSet lanes) {
  const Op op = instruction.op;
  const bool on_floats = op == Op::fcmpsel || op == Op::fcmp_ballot || op == Op::if_fcmp ||
                         op == Op::else_fcmp || op == Op::while_fcmp;
  const unsigned code = on_floats ? static_cast<unsigned>(instruction.float_condition)
                                  : static_cast<unsigned>(instruction.condition);
  const auto compare = on_floats ? compare_floats : compare_integers;
  const bool same_in_every_lane =
      !instruction.src[0].is_register() && !instruction.src[1].is_register();
  const LaneSet met = !same_in_every_lane ? compare(instruction, registers, lanes)
                      : compare(instruction, registers, 1) != 0 ? lanes
                                                                : 0;
  return (code & agx::inverted_condition) != 0 ? lanes & ~met : met;
}

void compute(const Instruction& instruction, Registers& registers, LaneSet active) {
  const auto each = [&](auto value) { set_each_lane(instruction, registers, active, value); };
  const auto a = [&](unsigned lane) { return registers.read(instruction.src[0], lane); };
  const auto b = [&](unsigned lane) { return registers.read(instruction.src[1], lane); };
  const auto c = [&](unsigned lane) { return registers.read(instruction.src[2], lane); };
  switch (instruction.op) {
    case Op::mov_imm: return each(a);
    case Op::iadd:
    case Op::isub:
    case Op::imad:
    case Op::imsub:
      return each([&](unsigned l) { return multiply_add(instruction, registers, l); });
    case Op::bfi:
    case Op::bfeil:
    case Op::extr:
      return each([&](unsigned l) { return bit_field(instruction, a(l), b(l), c(l)); });
    case Op::asr:
      return each([&](unsigned l) {
        return sign_extended(a(l), instruction.src[0].width) >> std::min<unsigned>(b(l) & 0x7f, 63);
      });
    case Op::bitop:
      return each(
          [&](unsigned l) { return apply_truth_table(instruction.truth_table, a(l), b(l)); });
    case Op::bitrev: return each([&](unsigned l) { return reverse_bits(a(l)); });
    case Op::popcount: return each([&](unsigned l) { return std::popcount(a(l)); });
    case Op::find_msb: return each([&](unsigned l) { return 63 - std::countl_zero(a(l)); });
    case Op::interleave:
      return each([&](unsigned l) { return spread_bits(a(l)) | spread_bits(b(l)) << 1; });
    case Op::icmpsel:
    case Op::fcmpsel: {
      const LaneSet met = lanes_meeting_condition(instruction, registers, active);
      return each(
          [&](unsigned l) { return registers.read(instruction.src[3 - (met >> l & 1)], l); });
    }
    case Op::convert: return each([&](unsigned l) { return convert(instruction, registers, l); });
    case Op::fadd:
    case Op::fmul:
    case Op::ffma:
    case Op::hadd:
    case Op::hmul:
    case Op::hfma:
    case Op::funary:
      return each([&](unsigned l) {
        return float_result(instruction, float_arithmetic(instruction, registers, l));
      });
    default: throw NotModelled{"this instruction"};
  }
}

}  // namespace litmus::interpreter
