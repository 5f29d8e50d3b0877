// Integer and Boolean operations. Where NIR's meaning is SPIR-V's, so is the function. NIR defines
// more: a shift masks its count, and a remainder may have negative operands.
#include <algorithm>
#include <bit>

#include "harness/nir/arithmetic/operations.h"

namespace litmus::nir::arithmetic {
namespace {

using Bits = std::uint64_t;
using OrPoison = std::optional<Bits>;
using Wide = __int128_t;

struct Words {
  unsigned width;
  Bits a;
  Bits b;
  Bits c;

  Wide signed_a() const { return sign_extended(a, width); }
  Wide signed_b() const { return sign_extended(b, width); }
  unsigned count() const { return b & (width - 1); }
  Bits signed_saturated(Wide x) const {
    return std::clamp<Wide>(x, -Wide{low_bits(width - 1)} - 1, low_bits(width - 1));
  }
  // The sources a and b as one number of 64 bits, with a on top.
  Bits pair() const { return a << 32 | b; }
};

template <auto rule, unsigned fixed_width>
[[gnu::flatten]] Scalar on_words(std::uint32_t code, const Scalar& a, const Scalar& b,
                                 const Scalar& c) {
  const Widths widths = fixed_width != 0 ? Widths{fixed_width, fixed_width} : Widths::of(code);
  const OrPoison bits = rule(Words{widths.source, a.bits, b.bits, c.bits});
  return bits ? Scalar{*bits & low_bits(widths.result), error_from(a, b, c)} : Scalar{0, any_value};
}

template <auto rule>
std::optional<Function> of_words(Widths widths) {
  return Function{on_words<rule, 0>, widths.code()};
}

// For those in most addresses, which are compiled a second time for 32 bits.
template <auto rule>
std::optional<Function> hot(Widths widths) {
  if (widths.source != 32 || widths.result != 32) return of_words<rule>(widths);
  return Function{on_words<rule, 32>};
}

template <auto opcode>
std::optional<Function> as_in_spirv(Widths widths) {
  return script::arithmetic::integer_function(opcode, widths.source);
}

template <spv::Op opcode>
std::optional<Function> second_member(Widths widths) {
  return script::arithmetic::overflow_function(opcode, widths.source);
}

namespace word {

Bits first(Words x) { return x.a; }
Bits sign_extend(Words x) { return x.signed_a(); }
Bits one_if_set(Words x) { return x.a != 0; }
Bits ones_if_set(Words x) { return x.a != 0 ? low_bits(64) : 0; }

Bits shift_left(Words x) { return x.a << x.count(); }
Bits shift_right(Words x) { return x.a >> x.count(); }
Bits shift_right_signed(Words x) { return sign_extended(x.a, x.width) >> x.count(); }
Bits rotate_left(Words x) { return shift_left(x) | x.a >> (-x.b & (x.width - 1)); }
Bits rotate_right(Words x) { return shift_right(x) | x.a << (-x.b & (x.width - 1)); }
Bits funnel(Words x) { return x.pair() >> (x.c & 31); }
Bits funnel_bytes(Words x) { return x.pair() >> (x.c & 3) * 8; }
Bits is_bit_set(Words x) { return shift_right(x) & 1; }
Bits is_bit_clear(Words x) { return is_bit_set(x) ^ 1; }
Bits right_and(Words x) { return shift_right(x) & x.c; }
Bits left_and(Words x) { return shift_left(x) & x.c; }
Bits right_or(Words x) { return shift_right(x) | x.c; }
Bits left_or(Words x) { return shift_left(x) | x.c; }
Bits and_or(Words x) { return (x.a & x.b) | x.c; }
Bits add_scaled(Words x) { return x.a + (x.b << (x.c & (x.width - 1))); }
Bits add_scaled_signed(Words x) { return x.a + (sign_extended(x.b, 32) << (x.c & 63)); }
OrPoison quarter(Words x) { return x.a % 4 == 0 ? OrPoison{x.a / 4} : std::nullopt; }

OrPoison remainder(Words x) {
  return x.b == 0 ? std::nullopt : OrPoison{x.signed_a() % x.signed_b()};
}

OrPoison modulo(Words x) {
  if (x.b == 0) return std::nullopt;
  return (x.signed_a() % x.signed_b() + x.signed_b()) % x.signed_b();
}

Bits add_three(Words x) { return x.a + x.b + x.c; }
Bits multiply_add(Words x) { return x.a * x.b + x.c; }
Bits product(Words x) { return x.a * x.b; }
Bits signed_product(Words x) { return x.signed_a() * x.signed_b(); }
Bits by_half(Words x) { return x.a * (x.b & 0xffff); }
Bits by_signed_half(Words x) { return x.a * sign_extended(x.b, 16); }
Bits of_halves(Words x) { return (x.a & 0xffff) * (x.b & 0xffff); }
Bits cross_term(Words x) { return (x.a & 0xffff) * (x.b & 0xffff0000) + x.c; }
Bits of_24(Words x) { return (x.a & low_bits(24)) * (x.b & low_bits(24)) + x.c; }
Bits of_signed_24(Words x) { return sign_extended(x.a, 24) * sign_extended(x.b, 24) + x.c; }
OrPoison within_24(Words x) { return (x.a | x.b) >> 24 == 0 ? OrPoison{of_24(x)} : std::nullopt; }

OrPoison within_signed_24(Words x) {
  const bool fits =
      sign_extended(x.a, 24) == x.signed_a() && sign_extended(x.b, 24) == x.signed_b();
  return fits ? OrPoison{of_signed_24(x)} : std::nullopt;
}

Bits add_saturating(Words x) { return std::min<Wide>(Wide{x.a} + x.b, low_bits(x.width)); }
Bits subtract_saturating(Words x) { return x.a - std::min(x.a, x.b); }
Bits add_signed_saturating(Words x) { return x.signed_saturated(x.signed_a() + x.signed_b()); }
Bits subtract_signed_saturating(Words x) { return x.signed_saturated(x.signed_a() - x.signed_b()); }
Bits distance(Words x) { return x.a < x.b ? x.b - x.a : x.a - x.b; }
Bits signed_distance(Words x) { return x.signed_a() < x.signed_b() ? x.b - x.a : x.a - x.b; }

template <int bias>
Bits mean(Words x) {
  return (Wide{x.a} + x.b + bias) >> 1;
}

template <int bias>
Bits signed_mean(Words x) {
  return (x.signed_a() + x.signed_b() + bias) >> 1;
}

Bits without_sign(Words x) { return x.signed_a() < 0 ? ~x.signed_a() : x.signed_a(); }
Bits population(Words x) { return std::popcount(x.a); }
Bits lowest_bit(Words x) { return x.a == 0 ? -1 : std::countr_zero(x.a); }
Bits highest_bit(Words x) { return 63 - std::countl_zero(x.a); }
Bits highest_signed_bit(Words x) { return 63 - std::countl_zero(without_sign(x)); }
Bits leading_zeros(Words x) { return std::countl_zero(x.a) - (64 - x.width); }
Bits from_the_top(Words x) { return x.a == 0 ? low_bits(64) : leading_zeros(x); }
Bits signed_from_the_top(Words x) { return from_the_top({x.width, without_sign(x), 0, 0}); }

Bits mask(Words x) { return low_bits(x.a & 31) << (x.b & 31); }
Bits choose_bits(Words x) { return (x.a & x.b) | (~x.a & x.c); }

Bits insert_at_mask(Words x) {
  return choose_bits({x.width, x.a, x.b << (std::countr_zero(x.a) & 63), x.c});
}

template <bool is_signed>
OrPoison field(Words x) {
  if (x.c == 0) return 0;
  if (x.b >= x.width || x.c > x.width - x.b) return std::nullopt;
  return is_signed ? sign_extended(x.a >> x.b, x.c) : x.a >> x.b & low_bits(x.c);
}

template <bool is_signed>
OrPoison masked_field(Words x) {
  return field<is_signed>({32, x.a, x.b & 31, std::min(x.c & 31, 32 - (x.b & 31))});
}

template <unsigned size, bool is_signed>
OrPoison piece(Words x) {
  return field<is_signed>({x.width, x.a, x.b * size, size});
}

template <unsigned size>
OrPoison as_piece(Words x) {
  return x.b < x.width / size ? OrPoison{(x.a & low_bits(size)) << x.b * size} : std::nullopt;
}

Bits interleave(Words x) {
  Bits code = 0;
  for (unsigned bit = 0; bit < 16; ++bit) {
    code |= ((x.a >> bit & 1) | (x.b >> bit & 1) << 1) << 2 * bit;
  }
  return code;
}

Bits byte_at(Bits bytes, unsigned index) { return bytes >> 8 * index & 0xff; }
Bits sign_at(Bits bytes, unsigned index) { return byte_at(bytes, index) < 0x80 ? 0 : 0xff; }

// Each nibble of a picks a byte of c:b, or that byte's sign.
Bits permute_nv(Words x) {
  Bits word = 0;
  for (unsigned i = 0; i < 4; ++i) {
    const unsigned pick = x.a >> 4 * i & 15;
    word |= (pick < 8 ? byte_at : sign_at)(x.c << 32 | x.b, pick & 7) << 8 * i;
  }
  return word;
}

// Each byte of c picks a byte of a:b, the sign of one of its halves, or a constant.
Bits permute_amd(Words x) {
  const auto picked = [&](unsigned pick) -> Bits {
    if (pick < 8) return byte_at(x.pair(), pick);
    if (pick < 12) return sign_at(x.pair(), (pick - 8) * 2 + 1);
    return pick == 12 ? 0 : 0xff;
  };
  Bits word = 0;
  for (unsigned i = 0; i < 4; ++i) word |= picked(byte_at(x.c, i)) << 8 * i;
  return word;
}

Bits masked_differences(Words x) {
  Bits sum = x.c;
  for (unsigned i = 0; i < 4; ++i) {
    if (byte_at(x.a, i) != 0) sum += distance({8, byte_at(x.a, i), byte_at(x.b, i), 0});
  }
  return sum;
}

// Of the pieces of a and b, which are taken as these types, and added to c.
template <typename First, typename Second, bool saturates>
Bits dot(Words x) {
  constexpr bool is_signed = std::is_signed_v<First>;
  Wide sum = is_signed ? Wide{sign_extended(x.c, 32)} : Wide{x.c};
  for (unsigned at = 0; at < 32; at += 8 * sizeof(First)) {
    sum += Wide{static_cast<First>(x.a >> at)} * static_cast<Second>(x.b >> at);
  }
  if (!saturates) return sum;
  return is_signed ? x.signed_saturated(sum) : Bits(std::min<Wide>(sum, low_bits(32)));
}

Bits if_in_bounds(Words x) { return x.signed_b() <= sign_extended(x.c, x.width) ? x.a : 0; }

}  // namespace word

Operations shared_with_spirv() {
  using enum spv::Op;
  return {
      {"ineg", {1, as_in_spirv<OpSNegate>}},
      {"inot", {1, as_in_spirv<OpNot>}},
      {"iabs", {1, as_in_spirv<GLSLstd450SAbs>}},
      {"isign", {1, as_in_spirv<GLSLstd450SSign>}},
      {"bitfield_reverse", {1, as_in_spirv<OpBitReverse>}},
      {"iadd", {2, as_in_spirv<OpIAdd>}},
      {"isub", {2, as_in_spirv<OpISub>}},
      {"imul", {2, as_in_spirv<OpIMul>}},
      {"amul", {2, as_in_spirv<OpIMul>}},
      // NIR folds a division by zero to zero, but its lowerings and the chips give other values.
      {"udiv", {2, as_in_spirv<OpUDiv>}},
      {"idiv", {2, as_in_spirv<OpSDiv>}},
      {"umod", {2, as_in_spirv<OpUMod>}},
      {"iand", {2, as_in_spirv<OpBitwiseAnd>}},
      {"ior", {2, as_in_spirv<OpBitwiseOr>}},
      {"ixor", {2, as_in_spirv<OpBitwiseXor>}},
      {"umin", {2, as_in_spirv<GLSLstd450UMin>}},
      {"umax", {2, as_in_spirv<GLSLstd450UMax>}},
      {"imin", {2, as_in_spirv<GLSLstd450SMin>}},
      {"imax", {2, as_in_spirv<GLSLstd450SMax>}},
      {"ieq", {2, as_in_spirv<OpIEqual>}},
      {"ine", {2, as_in_spirv<OpINotEqual>}},
      {"ult", {2, as_in_spirv<OpULessThan>}},
      {"uge", {2, as_in_spirv<OpUGreaterThanEqual>}},
      {"ilt", {2, as_in_spirv<OpSLessThan>}},
      {"ige", {2, as_in_spirv<OpSGreaterThanEqual>}},
      {"uadd_carry", {2, second_member<OpIAddCarry>}},
      {"usub_borrow", {2, second_member<OpISubBorrow>}},
      {"umul_high", {2, second_member<OpUMulExtended>}},
      {"imul_high", {2, second_member<OpSMulExtended>}},
  };
}

Operations of_every_driver() {
  using namespace word;
  using std::int16_t, std::int8_t, std::uint16_t, std::uint8_t;
  return {
      {"u2u", {1, of_words<first>}},
      {"i2i", {1, of_words<sign_extend>}},
      {"b2i", {1, of_words<one_if_set>}},
      {"b2b", {1, of_words<ones_if_set>}},
      {"ishl", {2, hot<shift_left>}},
      {"ushr", {2, hot<shift_right>}},
      {"ishr", {2, hot<shift_right_signed>}},
      {"urol", {2, of_words<rotate_left>}},
      {"uror", {2, of_words<rotate_right>}},
      {"shfr", {3, of_words<funnel>}},
      {"bitnz", {2, of_words<is_bit_set>}},
      {"bitz", {2, of_words<is_bit_clear>}},
      {"udiv_aligned_4", {1, of_words<quarter>}},
      {"irem", {2, of_words<word::remainder>}},
      {"imod", {2, of_words<modulo>}},
      {"iadd3", {3, hot<add_three>}},
      {"imad", {3, hot<multiply_add>}},
      {"umul_2x32_64", {2, of_words<product>}},
      {"imul_2x32_64", {2, of_words<signed_product>}},
      {"umul_32x16", {2, of_words<by_half>}},
      {"imul_32x16", {2, of_words<by_signed_half>}},
      {"umul_16x16", {2, of_words<of_halves>}},
      {"umul_low", {2, of_words<of_halves>}},
      {"umul24", {2, of_words<of_24>}},
      {"umad24", {3, of_words<of_24>}},
      {"imul24", {2, of_words<of_signed_24>}},
      {"umul24_relaxed", {2, of_words<within_24>}},
      {"umad24_relaxed", {3, of_words<within_24>}},
      {"imul24_relaxed", {2, of_words<within_signed_24>}},
      {"uadd_sat", {2, of_words<add_saturating>}},
      {"usub_sat", {2, of_words<subtract_saturating>}},
      {"iadd_sat", {2, of_words<add_signed_saturating>}},
      {"isub_sat", {2, of_words<subtract_signed_saturating>}},
      {"uabs_usub", {2, of_words<distance>}},
      {"uabs_isub", {2, of_words<signed_distance>}},
      {"uhadd", {2, of_words<mean<0>>}},
      {"urhadd", {2, of_words<mean<1>>}},
      {"ihadd", {2, of_words<signed_mean<0>>}},
      {"irhadd", {2, of_words<signed_mean<1>>}},
      {"bit_count", {1, of_words<population>}},
      {"find_lsb", {1, of_words<lowest_bit>}},
      {"ufind_msb", {1, of_words<highest_bit>}},
      {"ifind_msb", {1, of_words<highest_signed_bit>}},
      {"uclz", {1, of_words<leading_zeros>}},
      {"ufind_msb_rev", {1, of_words<from_the_top>}},
      {"ifind_msb_rev", {1, of_words<signed_from_the_top>}},
      {"bfm", {2, of_words<mask>}},
      {"bfi", {3, of_words<insert_at_mask>}},
      {"bitfield_select", {3, of_words<choose_bits>}},
      {"ubitfield_extract", {3, of_words<field<false>>}},
      {"ibitfield_extract", {3, of_words<field<true>>}},
      {"ubfe", {3, of_words<masked_field<false>>}},
      {"ibfe", {3, of_words<masked_field<true>>}},
      {"extract_u8", {2, of_words<piece<8, false>>}},
      {"extract_i8", {2, of_words<piece<8, true>>}},
      {"extract_u16", {2, of_words<piece<16, false>>}},
      {"extract_i16", {2, of_words<piece<16, true>>}},
      {"insert_u8", {2, of_words<as_piece<8>>}},
      {"insert_u16", {2, of_words<as_piece<16>>}},
      {"interleave", {2, of_words<interleave>}},
      {"msad_4x8", {3, of_words<masked_differences>}},
      {"udot_4x8_uadd", {3, of_words<dot<uint8_t, uint8_t, false>>}},
      {"sdot_4x8_iadd", {3, of_words<dot<int8_t, int8_t, false>>}},
      {"sudot_4x8_iadd", {3, of_words<dot<int8_t, uint8_t, false>>}},
      {"udot_2x16_uadd", {3, of_words<dot<uint16_t, uint16_t, false>>}},
      {"sdot_2x16_iadd", {3, of_words<dot<int16_t, int16_t, false>>}},
      {"udot_4x8_uadd_sat", {3, of_words<dot<uint8_t, uint8_t, true>>}},
      {"sdot_4x8_iadd_sat", {3, of_words<dot<int8_t, int8_t, true>>}},
      {"sudot_4x8_iadd_sat", {3, of_words<dot<int8_t, uint8_t, true>>}},
      {"udot_2x16_uadd_sat", {3, of_words<dot<uint16_t, uint16_t, true>>}},
      {"sdot_2x16_iadd_sat", {3, of_words<dot<int16_t, int16_t, true>>}},
  };
}

Operations of_one_maker() {
  using namespace word;
  return {
      {"alignbyte_amd", {3, of_words<funnel_bytes>}},
      {"byte_perm_amd", {3, of_words<permute_amd>}},
      {"lea_nv", {3, hot<add_scaled>}},
      {"prmt_nv", {3, of_words<permute_nv>}},
      {"imadsh_mix16", {3, of_words<cross_term>}},
      {"imad24_ir3", {3, of_words<of_signed_24>}},
      {"shrm_ir3", {3, of_words<right_and>}},
      {"shlm_ir3", {3, of_words<left_and>}},
      {"shrg_ir3", {3, of_words<right_or>}},
      {"shlg_ir3", {3, of_words<left_or>}},
      {"andg_ir3", {3, of_words<and_or>}},
      {"ulea_agx", {3, of_words<add_scaled>}},
      {"ilea_agx", {3, of_words<add_scaled_signed>}},
      {"bounds_agx", {3, of_words<if_in_bounds>}},
      {"interleave_agx", {2, of_words<interleave>}},
  };
}

}  // namespace

const Operations& integer_operations() {
  static const Operations all = [] {
    Operations operations = shared_with_spirv();
    operations.merge(of_every_driver());
    operations.merge(of_one_maker());
    return operations;
  }();
  return all;
}

}  // namespace litmus::nir::arithmetic
