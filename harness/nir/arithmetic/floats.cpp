// Float operations and conversions. NIR stands in for a machine here, so exact operands give the
// one result that IEEE 754 prescribes. With Vulkan's error bounds instead, every integer division
// would be unknown: Mesa builds it from a reciprocal, and corrects the error afterwards.
#include <functional>
#include <numbers>

#include "harness/nir/arithmetic/operations.h"
#include "harness/script/arithmetic/interval.h"

namespace litmus::nir::arithmetic {
namespace {

using script::arithmetic::float_bits;
using script::arithmetic::float_value;
using script::arithmetic::Format;

struct Reals {
  Widths widths;
  const Scalar& a;
  const Scalar& b;
  const Scalar& c;

  double x() const { return float_value(a.bits, Format(widths.source)); }
  double y() const { return float_value(b.bits, Format(widths.source)); }
  double z() const { return float_value(c.bits, Format(widths.source)); }

  Scalar whole(std::uint64_t bits) const {
    return {bits & low_bits(widths.result), error_from(a, b, c)};
  }
  Scalar real(double value) const { return whole(float_bits(value, Format(widths.result))); }
};

using RealRule = Scalar (*)(const Reals&);

constexpr bool is_float_width(unsigned width) { return width >= 16; }

template <RealRule rule>
Scalar on_reals(std::uint32_t code, const Scalar& a, const Scalar& b, const Scalar& c) {
  return rule({Widths::of(code), a, b, c});
}

enum class Floats : std::uint8_t { throughout, as_sources, as_result };

template <RealRule rule, Floats floats = Floats::throughout>
std::optional<Function> of_reals(Widths widths) {
  if (floats != Floats::as_result && !is_float_width(widths.source)) return std::nullopt;
  if (floats != Floats::as_sources && !is_float_width(widths.result)) return std::nullopt;
  return Function{on_reals<rule>, widths.code()};
}

namespace ieee {

// A sum whose order is open has an error, which SPIR-V's function keeps within bounds.
template <RealRule rule, auto opcode>
Scalar or_bounded(const Reals& r) {
  if (error_from(r.a, r.b, r.c) == 0) return rule(r);
  const Function bounded = *script::arithmetic::float_function(opcode, Format(r.widths.source));
  return bounded.evaluator(bounded.code, r.a, r.b, r.c);
}

template <double (*curve)(double)>
Scalar along(const Reals& r) {
  return r.real(curve(r.x()));
}

template <typename Operator>
Scalar binary(const Reals& r) {
  return r.real(Operator{}(r.x(), r.y()));
}

template <double (*curve)(double), int parts_of_a_turn>
Scalar of_turns(const Reals& r) {
  return r.real(curve(r.x() * 2 * std::numbers::pi / parts_of_a_turn));
}

std::uint64_t sign_bit(const Reals& r) { return low_bits(r.widths.source - 1) + 1; }
Scalar negate(const Reals& r) { return {r.a.bits ^ sign_bit(r), r.a.error}; }
Scalar absolute(const Reals& r) { return {r.a.bits & ~sign_bit(r), r.a.error}; }
Scalar signum(const Reals& r) { return r.real(r.x() > 0 ? 1 : r.x() < 0 ? -1 : 0); }
Scalar reciprocal(const Reals& r) { return r.real(1 / r.x()); }
Scalar inverse_root(const Reals& r) { return r.real(1 / std::sqrt(r.x())); }
Scalar fraction(const Reals& r) { return r.real(r.x() - std::floor(r.x())); }
Scalar power(const Reals& r) { return r.real(std::pow(r.x(), r.y())); }
Scalar modulo(const Reals& r) { return r.real(r.x() - r.y() * std::floor(r.x() / r.y())); }
Scalar rest(const Reals& r) { return r.real(r.x() - r.y() * std::trunc(r.x() / r.y())); }
Scalar least(const Reals& r) { return r.real(std::fmin(r.x(), r.y())); }
Scalar greatest(const Reals& r) { return r.real(std::fmax(r.x(), r.y())); }
Scalar mix(const Reals& r) { return r.real(r.x() * (1 - r.z()) + r.y() * r.z()); }
Scalar not_negative(const Reals& r) { return r.real(std::fmax(r.x(), 0)); }

template <int low>
Scalar saturate(const Reals& r) {
  return r.real(std::fmin(std::fmax(r.x(), low), 1));
}

Scalar fused(const Reals& r) {
  if (r.widths.source != 32) return r.real(std::fma(r.x(), r.y(), r.z()));
  return r.real(std::fma(float(r.x()), float(r.y()), float(r.z())));
}

// Zero times anything is zero.
Scalar fused_legacy(const Reals& r) { return r.x() == 0 || r.y() == 0 ? r.real(r.z()) : fused(r); }

Scalar scale(const Reals& r) {
  return r.real(std::ldexp(r.x(), static_cast<int>(sign_extended(r.b.bits, 32))));
}

Scalar significand(const Reals& r) {
  int exponent = 0;
  return r.real(std::frexp(r.x(), &exponent));
}

Scalar exponent(const Reals& r) {
  return r.whole(std::isfinite(r.x()) && r.x() != 0 ? std::ilogb(r.x()) + 1 : 0);
}

Scalar quantise(const Reals& r) {
  if (std::abs(r.x()) < 0x1p-14) return r.real(std::copysign(0, r.x()));
  return r.real(float_value(float_bits(r.x(), Format::half), Format::half));
}

template <typename Relation, bool if_unordered>
Scalar compare(const Reals& r) {
  return r.whole(std::isunordered(r.x(), r.y()) ? if_unordered : Relation{}(r.x(), r.y()));
}

template <bool wanted>
Scalar is_ordered(const Reals& r) {
  return r.whole(std::isunordered(r.x(), r.y()) != wanted);
}

template <typename Relation>
Scalar one_if(const Reals& r) {
  return r.real(Relation{}(r.x(), r.y()) ? 1 : 0);
}

Scalar is_finite(const Reals& r) { return r.whole(std::isfinite(r.x())); }
Scalar from_unsigned(const Reals& r) { return r.real(static_cast<double>(r.a.bits)); }
Scalar from_boolean(const Reals& r) { return r.real(r.a.bits != 0 ? 1 : 0); }

Scalar from_signed(const Reals& r) {
  return r.real(static_cast<double>(sign_extended(r.a.bits, r.widths.source)));
}

Scalar resize(const Reals& r) {
  if (r.a.error == 0) return r.real(r.x());
  const Function bounded =
      script::arithmetic::resize_float(Format(r.widths.source), Format(r.widths.result));
  return bounded.evaluator(bounded.code, r.a, {}, {});
}

template <double (*rounding)(double)>
Scalar resize_towards(const Reals& r) {
  if (!std::isfinite(r.x())) return r.real(r.x());
  const auto& limits = script::arithmetic::limits_of(Format(r.widths.result));
  const double rounded = rounding(r.x() / limits.spacing(r.x())) * limits.spacing(r.x());
  const bool is_inwards = rounding(std::copysign(0.5, r.x())) == 0;
  return r.real(is_inwards ? std::clamp(rounded, -limits.largest, limits.largest) : rounded);
}

template <bool is_signed, bool saturates, double (*rounding)(double) = std::trunc>
Scalar to_integer(const Reals& r) {
  const unsigned digits = r.widths.result - (is_signed ? 1 : 0);
  const double end = std::ldexp(1, static_cast<int>(digits));
  const double value = rounding(r.x());
  if (value >= (is_signed ? -end : 0) && value < end) {
    return r.whole(static_cast<std::uint64_t>(static_cast<__int128_t>(value)));
  }
  if (!saturates) return {0, any_value};
  return r.whole(value > 0 ? low_bits(digits) : value < 0 && is_signed ? ~low_bits(digits) : 0);
}

template <bool is_signed>
Scalar to_normalised(const Reals& r) {
  const auto full = static_cast<double>(low_bits(r.widths.result - (is_signed ? 1 : 0)) & 0xffff);
  return r.whole(std::lrint(std::fmin(std::fmax(r.x(), is_signed ? -1 : 0), 1) * full));
}

template <bool is_signed>
Scalar from_normalised(const Reals& r) {
  const auto full = static_cast<double>(low_bits(r.widths.source - (is_signed ? 1 : 0)));
  const auto given = is_signed ? static_cast<double>(sign_extended(r.a.bits, r.widths.source))
                               : static_cast<double>(r.a.bits);
  return r.real(std::fmax(given / full, -1));
}

}  // namespace ieee

template <RealRule rule, auto opcode>
constexpr auto bounded = of_reals<ieee::or_bounded<rule, opcode>>;

template <typename Relation, bool if_unordered, spv::Op opcode>
constexpr auto comparison =
    of_reals<ieee::or_bounded<ieee::compare<Relation, if_unordered>, opcode>, Floats::as_sources>;

}  // namespace

const Operations& float_operations() {
  using namespace ieee;
  using enum spv::Op;
  using enum Floats;
  static const Operations all{
      {"fneg", {1, of_reals<negate>}},
      {"fabs", {1, of_reals<absolute>}},
      {"fsign", {1, bounded<signum, GLSLstd450FSign>}},
      {"fsat", {1, of_reals<saturate<0>>}},
      {"fsat_signed", {1, of_reals<saturate<-1>>}},
      {"fclamp_pos", {1, of_reals<not_negative>}},
      {"frcp", {1, of_reals<reciprocal>}},
      {"frsq", {1, bounded<inverse_root, GLSLstd450InverseSqrt>}},
      {"fsqrt", {1, bounded<along<std::sqrt>, GLSLstd450Sqrt>}},
      {"fexp2", {1, bounded<along<std::exp2>, GLSLstd450Exp2>}},
      {"flog2", {1, bounded<along<std::log2>, GLSLstd450Log2>}},
      {"fsin", {1, bounded<along<std::sin>, GLSLstd450Sin>}},
      {"fcos", {1, bounded<along<std::cos>, GLSLstd450Cos>}},
      {"fsin_normalized_2_pi", {1, of_reals<of_turns<std::sin, 1>>}},
      {"fcos_normalized_2_pi", {1, of_reals<of_turns<std::cos, 1>>}},
      {"fsin_amd", {1, of_reals<of_turns<std::sin, 1>>}},
      {"fcos_amd", {1, of_reals<of_turns<std::cos, 1>>}},
      {"fsin_agx", {1, of_reals<of_turns<std::sin, 4>>}},
      {"ftrunc", {1, bounded<along<std::trunc>, GLSLstd450Trunc>}},
      {"fceil", {1, bounded<along<std::ceil>, GLSLstd450Ceil>}},
      {"ffloor", {1, bounded<along<std::floor>, GLSLstd450Floor>}},
      {"fround_even", {1, bounded<along<std::nearbyint>, GLSLstd450RoundEven>}},
      {"ffract", {1, bounded<fraction, GLSLstd450Fract>}},
      {"fquantize2f16", {1, bounded<quantise, OpQuantizeToF16>}},
      {"frexp_sig", {1, of_reals<ieee::significand>}},
      {"frexp_exp", {1, of_reals<exponent, as_sources>}},
      {"ldexp", {2, of_reals<scale>}},
      {"fadd", {2, bounded<binary<std::plus<>>, OpFAdd>}},
      {"fsub", {2, bounded<binary<std::minus<>>, OpFSub>}},
      {"fmul", {2, bounded<binary<std::multiplies<>>, OpFMul>}},
      {"fmulz", {2, bounded<fused_legacy, OpFMul>}},
      {"fdiv", {2, bounded<binary<std::divides<>>, OpFDiv>}},
      {"fmod", {2, bounded<modulo, OpFMod>}},
      {"frem", {2, bounded<rest, OpFRem>}},
      {"fpow", {2, bounded<power, GLSLstd450Pow>}},
      {"fmin", {2, bounded<least, GLSLstd450NMin>}},
      {"fmax", {2, bounded<greatest, GLSLstd450NMax>}},
      {"fmin_agx", {2, bounded<least, GLSLstd450NMin>}},
      {"fmax_agx", {2, bounded<greatest, GLSLstd450NMax>}},
      {"ffma", {3, bounded<fused, GLSLstd450Fma>}},
      {"ffmaz", {3, bounded<fused_legacy, GLSLstd450Fma>}},
      {"flrp", {3, bounded<mix, GLSLstd450FMix>}},
      {"flt", {2, comparison<std::less<>, false, OpFOrdLessThan>}},
      {"fltu", {2, comparison<std::less<>, true, OpFUnordLessThan>}},
      {"fge", {2, comparison<std::greater_equal<>, false, OpFOrdGreaterThanEqual>}},
      {"fgeu", {2, comparison<std::greater_equal<>, true, OpFUnordGreaterThanEqual>}},
      {"feq", {2, comparison<std::equal_to<>, false, OpFOrdEqual>}},
      {"fequ", {2, comparison<std::equal_to<>, true, OpFUnordEqual>}},
      {"fneo", {2, comparison<std::not_equal_to<>, false, OpFOrdNotEqual>}},
      {"fneu", {2, comparison<std::not_equal_to<>, true, OpFUnordNotEqual>}},
      {"ford", {2, of_reals<is_ordered<true>, as_sources>}},
      {"funord", {2, of_reals<is_ordered<false>, as_sources>}},
      {"fisfinite", {1, of_reals<is_finite, as_sources>}},
      {"slt", {2, of_reals<one_if<std::less<>>>}},
      {"sge", {2, of_reals<one_if<std::greater_equal<>>>}},
      {"seq", {2, of_reals<one_if<std::equal_to<>>>}},
      {"sne", {2, of_reals<one_if<std::not_equal_to<>>>}},
      {"u2f", {1, of_reals<from_unsigned, as_result>}},
      {"i2f", {1, of_reals<from_signed, as_result>}},
      {"b2f", {1, of_reals<from_boolean, as_result>}},
      {"f2f", {1, of_reals<resize>}},
      {"f2f_rtne", {1, of_reals<resize>}},
      {"f2f_rtz", {1, of_reals<resize_towards<std::trunc>>}},
      {"f2f_ru", {1, of_reals<resize_towards<std::ceil>>}},
      {"f2f_rd", {1, of_reals<resize_towards<std::floor>>}},
      {"f2u", {1, of_reals<to_integer<false, false>, as_sources>}},
      {"f2i", {1, of_reals<to_integer<true, false>, as_sources>}},
      {"f2u_sat", {1, of_reals<to_integer<false, true>, as_sources>}},
      {"f2i_sat", {1, of_reals<to_integer<true, true>, as_sources>}},
      {"f2i_rtne", {1, of_reals<to_integer<true, false, std::nearbyint>, as_sources>}},
      // One component of the packing operations. NIR has no name for these.
      {"to unorm", {1, of_reals<to_normalised<false>, as_sources>}},
      {"to snorm", {1, of_reals<to_normalised<true>, as_sources>}},
      {"from unorm", {1, of_reals<from_normalised<false>, as_result>}},
      {"from snorm", {1, of_reals<from_normalised<true>, as_result>}},
  };
  return all;
}

}  // namespace litmus::nir::arithmetic
