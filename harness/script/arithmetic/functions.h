// The functions of scalars that instructions are lowered to.
#pragma once

#include <spirv/unified1/GLSL.std.450.h>

#include "harness/script/arithmetic/arithmetic.h"

namespace litmus::script::arithmetic {

using operational::any_value;
using operational::Function;
using operational::Scalar;

constexpr std::uint64_t low_bits(std::uint64_t count) {
  return count >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << count) - 1;
}

constexpr std::int64_t sign_extended(std::uint64_t bits, unsigned width) {
  return static_cast<std::int64_t>(bits << (64 - width)) >> (64 - width);
}

// The error of an integer that depends on all of these.
constexpr float error_from(const auto&... operands) {
  return (operands.error + ...) == 0 ? 0 : any_value;
}

enum class Sign : std::uint8_t { is_unsigned, is_signed };

constexpr Sign sign_of(ScalarType type) {
  return type.kind == ScalarType::Kind::signed_integer ? Sign::is_signed : Sign::is_unsigned;
}

constexpr bool is_float(ScalarType type) { return type.kind == ScalarType::Kind::floating; }

// How a float is stored, and how well it is computed. What is preserved is or-ed into it.
enum class Format : std::uint8_t { half = 16, single = 32, relaxed = 33, wide = 64 };
enum class Preserved : std::uint8_t { denormals = 2, specials = 4 };

constexpr bool preserves(Format format, Preserved what) {
  return (index(format) & index(what)) != 0;
}
constexpr Format plain(Format format) {
  return Format(index(format) & ~(index(Preserved::denormals) | index(Preserved::specials)));
}

constexpr Format format_of(ScalarType type, const Precision& precision = {}) {
  if (type.bits == 32 && precision.is_relaxed) return Format::relaxed;
  const auto flag = [&](std::uint8_t widths, Preserved what) {
    return (widths & type.bits) != 0 ? index(what) : 0;
  };
  return Format(type.bits | flag(precision.preserves_denormals, Preserved::denormals) |
                flag(precision.preserves_specials, Preserved::specials));
}

// Instructions that treat each component alone, by the width or format of the first operand.
std::optional<Function> integer_function(spv::Op opcode, unsigned width);
std::optional<Function> integer_function(GLSLstd450 opcode, unsigned width);
std::optional<Function> float_function(spv::Op opcode, Format format);
std::optional<Function> float_function(GLSLstd450 opcode, Format format);
std::optional<Function> elementary_function(GLSLstd450 opcode, Format format);

// The second member of OpIAddCarry, OpISubBorrow and Op*MulExtended.
Function overflow_function(spv::Op opcode, unsigned width);
Function bit_range();                       // (offset, count), as one operand for the next
Function bit_field_insert(unsigned width);  // (base, insert, range)
Function slice(unsigned offset, unsigned width);
Function join_at(unsigned offset);  // (low, high)

Function whole_part(Format format);
Function fractional_part(Format format);
Function significand_of(Format format);
Function exponent_of(Format format, unsigned result_width);
Function scale_by_exponent(Format format, unsigned exponent_width);

Function resize_integer(Sign sign, unsigned from, unsigned to);
Function integer_to_float(Sign sign, unsigned from, Format to);
Function float_to_integer(Format from, Sign sign, unsigned to);
Function resize_float(Format from, Format to, std::optional<spv::FPRoundingMode> rounding = {});
Function bits_of_float(unsigned width);

// One component of GLSL's packUnorm and packSnorm, and of their inverses.
Function pack_normalised(Sign sign, unsigned width, Format from);
Function unpack_normalised(Sign sign, unsigned width, Format to);

}  // namespace litmus::script::arithmetic
