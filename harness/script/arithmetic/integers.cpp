// Integer, bit and logical instructions. Each is written once for any width, and compiled a second
// time for 32 bits, where nearly all of a shader's steps are.
#include <algorithm>
#include <bit>
#include <functional>

#include "harness/script/arithmetic/functions.h"

namespace litmus::script::arithmetic {
namespace {

struct Integers {
  unsigned width;
  const Scalar& a;
  const Scalar& b;
  const Scalar& c;

  std::int64_t signed_a() const { return sign_extended(a.bits, width); }
  std::int64_t signed_b() const { return sign_extended(b.bits, width); }
  std::int64_t signed_c() const { return sign_extended(c.bits, width); }

  Scalar of_one(std::uint64_t bits) const { return {bits & low_bits(width), error_from(a)}; }
  Scalar of_two(std::uint64_t bits) const { return {bits & low_bits(width), error_from(a, b)}; }
  Scalar of_three(std::uint64_t bits) const {
    return {bits & low_bits(width), error_from(a, b, c)};
  }
  Scalar undefined(std::uint64_t bits = 0) const { return {bits & low_bits(width), any_value}; }

  // An operand that is certainly `absorbing` decides the result, whatever the other is.
  Scalar absorbed_by(std::uint64_t absorbing, std::uint64_t bits) const {
    Scalar result = of_two(bits);
    const auto decides = [&](const Scalar& x) {
      return x.error == 0 && x.bits == (absorbing & low_bits(width));
    };
    if (result.error != 0 && (decides(a) || decides(b))) result.error = 0;
    return result;
  }
};

using IntegerRule = Scalar (*)(const Integers&);

template <IntegerRule rule, unsigned fixed_width>
[[gnu::flatten]] Scalar on_integers(std::uint32_t width, const Scalar& a, const Scalar& b,
                                    const Scalar& c) {
  return rule({fixed_width != 0 ? fixed_width : width, a, b, c});
}

template <IntegerRule rule>
Function integral(unsigned width) {
  return {width == 32 ? on_integers<rule, 32> : on_integers<rule, 0>, width};
}

namespace integer {

Scalar negate(const Integers& x) { return x.of_one(-x.a.bits); }
Scalar add(const Integers& x) { return x.of_two(x.a.bits + x.b.bits); }
Scalar subtract(const Integers& x) { return x.of_two(x.a.bits - x.b.bits); }
Scalar multiply(const Integers& x) { return x.absorbed_by(0, x.a.bits * x.b.bits); }

Scalar unsigned_divide(const Integers& x) {
  return x.b.bits == 0 ? x.undefined() : x.of_two(x.a.bits / x.b.bits);
}

Scalar unsigned_modulo(const Integers& x) {
  return x.b.bits == 0 ? x.undefined() : x.of_two(x.a.bits % x.b.bits);
}

bool has_quotient(const Integers& x) {
  return x.b.bits != 0 && (x.signed_b() != -1 || x.a.bits != low_bits(x.width - 1) + 1);
}

Scalar signed_divide(const Integers& x) {
  return has_quotient(x) ? x.of_two(x.signed_a() / x.signed_b()) : x.undefined();
}

// Without maintenance8, Vulkan defines neither remainder for a negative operand.
Scalar signed_remainder(const Integers& x) {
  if (!has_quotient(x)) return x.undefined();
  const std::int64_t rest = x.signed_a() % x.signed_b();
  return x.signed_a() < 0 || x.signed_b() < 0 ? x.undefined(rest) : x.of_two(rest);
}

Scalar signed_modulo(const Integers& x) {
  const Scalar rest = signed_remainder(x);
  const bool signs_differ = (x.signed_a() < 0) != (x.signed_b() < 0);
  return rest.bits != 0 && signs_differ ? x.undefined(rest.bits + x.b.bits) : rest;
}

Scalar shift_left(const Integers& x) {
  return x.b.bits < x.width ? x.of_two(x.a.bits << x.b.bits) : x.undefined();
}

Scalar shift_right(const Integers& x) {
  return x.b.bits < x.width ? x.of_two(x.a.bits >> x.b.bits) : x.undefined();
}

Scalar shift_right_signed(const Integers& x) {
  return x.b.bits < x.width ? x.of_two(x.signed_a() >> x.b.bits) : x.undefined();
}

Scalar bit_not(const Integers& x) { return x.of_one(~x.a.bits); }
Scalar bit_and(const Integers& x) { return x.absorbed_by(0, x.a.bits & x.b.bits); }
Scalar bit_or(const Integers& x) { return x.absorbed_by(low_bits(64), x.a.bits | x.b.bits); }
Scalar bit_xor(const Integers& x) { return x.of_two(x.a.bits ^ x.b.bits); }
Scalar bit_count(const Integers& x) { return x.of_one(std::popcount(x.a.bits)); }

Scalar bit_reverse(const Integers& x) {
  std::uint64_t reversed = 0;
  for (unsigned bit = 0; bit < x.width; ++bit) reversed = reversed << 1 | (x.a.bits >> bit & 1);
  return x.of_one(reversed);
}

bool field_fits(std::uint64_t offset, std::uint64_t count, unsigned width) {
  return offset <= width && count <= width - offset;
}

template <Sign sign>
Scalar extract(const Integers& x) {
  if (!field_fits(x.b.bits, x.c.bits, x.width)) return x.undefined();
  if (x.c.bits == 0) return x.of_three(0);
  const std::uint64_t field = x.a.bits >> x.b.bits & low_bits(x.c.bits);
  return x.of_three(sign == Sign::is_signed ? sign_extended(field, x.c.bits) : field);
}

Scalar range(const Integers& x) {
  return field_fits(x.a.bits, x.b.bits, 64) ? x.of_two(x.a.bits | x.b.bits << 8) : x.undefined();
}

Scalar insert(const Integers& x) {
  const unsigned offset = x.c.bits & 0xff;
  const unsigned count = x.c.bits >> 8;
  if (!field_fits(offset, count, x.width)) return x.undefined();
  if (count == 0) return x.of_three(x.a.bits);
  const std::uint64_t field = low_bits(count) << offset;
  return x.of_three((x.a.bits & ~field) | (x.b.bits << offset & field));
}

template <typename Relation>
Scalar compare(const Integers& x) {
  return x.of_two(Relation{}(x.a.bits, x.b.bits));
}

template <typename Relation>
Scalar compare_signed(const Integers& x) {
  return x.of_two(Relation{}(x.signed_a(), x.signed_b()));
}

Scalar absolute(const Integers& x) { return x.of_one(x.signed_a() < 0 ? -x.a.bits : x.a.bits); }
Scalar signum(const Integers& x) { return x.of_one(std::clamp<std::int64_t>(x.signed_a(), -1, 1)); }
Scalar unsigned_min(const Integers& x) { return x.absorbed_by(0, std::min(x.a.bits, x.b.bits)); }
Scalar signed_min(const Integers& x) { return x.of_two(std::min(x.signed_a(), x.signed_b())); }
Scalar signed_max(const Integers& x) { return x.of_two(std::max(x.signed_a(), x.signed_b())); }

Scalar unsigned_max(const Integers& x) {
  return x.absorbed_by(low_bits(64), std::max(x.a.bits, x.b.bits));
}

Scalar unsigned_clamp(const Integers& x) {
  if (x.b.bits > x.c.bits) return x.undefined(x.c.bits);
  return x.of_three(std::clamp(x.a.bits, x.b.bits, x.c.bits));
}

Scalar signed_clamp(const Integers& x) {
  if (x.signed_b() > x.signed_c()) return x.undefined(x.c.bits);
  return x.of_three(std::clamp(x.signed_a(), x.signed_b(), x.signed_c()));
}

Scalar lowest_bit(const Integers& x) {
  return x.of_one(x.a.bits == 0 ? -1 : std::countr_zero(x.a.bits));
}

Scalar highest_bit(const Integers& x) { return x.of_one(63 - std::countl_zero(x.a.bits)); }

Scalar highest_signed_bit(const Integers& x) {
  const std::uint64_t magnitude = x.signed_a() < 0 ? ~x.signed_a() : x.signed_a();
  return x.of_one(63 - std::countl_zero(magnitude));
}

Scalar carry(const Integers& x) { return x.of_two(add(x).bits < x.a.bits); }

Scalar high_product(const Integers& x) {
  return x.absorbed_by(0, static_cast<__uint128_t>(x.a.bits) * x.b.bits >> x.width);
}

Scalar high_signed_product(const Integers& x) {
  return x.absorbed_by(0, static_cast<__int128_t>(x.signed_a()) * x.signed_b() >> x.width);
}

}  // namespace integer
}  // namespace

std::optional<Function> integer_function(spv::Op opcode, unsigned width) {
  using namespace integer;
  using enum spv::Op;
  switch (opcode) {
    case OpSNegate: return integral<negate>(width);
    case OpIAdd: return integral<add>(width);
    case OpISub: return integral<subtract>(width);
    case OpIMul: return integral<multiply>(width);
    case OpUDiv: return integral<unsigned_divide>(width);
    case OpSDiv: return integral<signed_divide>(width);
    case OpUMod: return integral<unsigned_modulo>(width);
    case OpSRem: return integral<signed_remainder>(width);
    case OpSMod: return integral<signed_modulo>(width);
    case OpShiftLeftLogical: return integral<shift_left>(width);
    case OpShiftRightLogical: return integral<shift_right>(width);
    case OpShiftRightArithmetic: return integral<shift_right_signed>(width);
    case OpNot: return integral<bit_not>(width);
    case OpBitwiseAnd: return integral<bit_and>(width);
    case OpBitwiseOr: return integral<bit_or>(width);
    case OpBitwiseXor: return integral<bit_xor>(width);
    case OpBitCount: return integral<bit_count>(width);
    case OpBitReverse: return integral<bit_reverse>(width);
    case OpBitFieldUExtract: return integral<extract<Sign::is_unsigned>>(width);
    case OpBitFieldSExtract: return integral<extract<Sign::is_signed>>(width);
    case OpIEqual: return integral<compare<std::equal_to<>>>(width);
    case OpINotEqual: return integral<compare<std::not_equal_to<>>>(width);
    case OpULessThan: return integral<compare<std::less<>>>(width);
    case OpULessThanEqual: return integral<compare<std::less_equal<>>>(width);
    case OpUGreaterThan: return integral<compare<std::greater<>>>(width);
    case OpUGreaterThanEqual: return integral<compare<std::greater_equal<>>>(width);
    case OpSLessThan: return integral<compare_signed<std::less<>>>(width);
    case OpSLessThanEqual: return integral<compare_signed<std::less_equal<>>>(width);
    case OpSGreaterThan: return integral<compare_signed<std::greater<>>>(width);
    case OpSGreaterThanEqual: return integral<compare_signed<std::greater_equal<>>>(width);
    case OpLogicalNot: return Function{on_integers<bit_not, 1>};
    case OpLogicalAnd: return Function{on_integers<bit_and, 1>};
    case OpLogicalOr: return Function{on_integers<bit_or, 1>};
    case OpLogicalEqual: return integral<compare<std::equal_to<>>>(32);
    case OpLogicalNotEqual: return integral<compare<std::not_equal_to<>>>(32);
    default: return std::nullopt;
  }
}

std::optional<Function> integer_function(GLSLstd450 opcode, unsigned width) {
  using namespace integer;
  switch (opcode) {
    case GLSLstd450SAbs: return integral<absolute>(width);
    case GLSLstd450SSign: return integral<signum>(width);
    case GLSLstd450UMin: return integral<unsigned_min>(width);
    case GLSLstd450SMin: return integral<signed_min>(width);
    case GLSLstd450UMax: return integral<unsigned_max>(width);
    case GLSLstd450SMax: return integral<signed_max>(width);
    case GLSLstd450UClamp: return integral<unsigned_clamp>(width);
    case GLSLstd450SClamp: return integral<signed_clamp>(width);
    case GLSLstd450FindILsb: return integral<lowest_bit>(width);
    case GLSLstd450FindUMsb: return integral<highest_bit>(width);
    case GLSLstd450FindSMsb: return integral<highest_signed_bit>(width);
    default: return std::nullopt;
  }
}

Function overflow_function(spv::Op opcode, unsigned width) {
  switch (opcode) {
    case spv::Op::OpIAddCarry: return integral<integer::carry>(width);
    case spv::Op::OpISubBorrow: return integral<integer::compare<std::less<>>>(width);
    case spv::Op::OpUMulExtended: return integral<integer::high_product>(width);
    default: return integral<integer::high_signed_product>(width);
  }
}

Function bit_range() { return integral<integer::range>(32); }
Function bit_field_insert(unsigned width) { return integral<integer::insert>(width); }

Function slice(unsigned offset, unsigned width) {
  return {[](std::uint32_t code, const Scalar& a, const Scalar&, const Scalar&) {
            return Scalar{a.bits >> (code & 0xff) & low_bits(code >> 8), error_from(a)};
          },
          offset | width << 8};
}

Function join_at(unsigned offset) {
  return {[](std::uint32_t code, const Scalar& low, const Scalar& high, const Scalar&) {
            return Scalar{low.bits | high.bits << code, error_from(low, high)};
          },
          offset};
}

}  // namespace litmus::script::arithmetic
