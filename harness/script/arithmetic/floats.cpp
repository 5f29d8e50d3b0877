// Float instructions that are built from the four operations, comparisons and rounding.
#include <functional>

#include "harness/script/arithmetic/interval.h"

namespace litmus::script::arithmetic {
namespace {
namespace real {

Interval negate(const Interval& x) { return -x; }
Interval add(const Interval& x, const Interval& y) { return x + y; }
Interval subtract(const Interval& x, const Interval& y) { return x - y; }
Interval multiply(const Interval& x, const Interval& y) { return x * y; }
Interval divide(const Interval& x, const Interval& y) { return x / y; }

Interval down(const Interval& x) { return mapped(x, std::floor); }
Interval up(const Interval& x) { return mapped(x, std::ceil); }
Interval truncate(const Interval& x) { return mapped(x, std::trunc); }
Interval to_even(const Interval& x) { return mapped(x, std::nearbyint); }

Interval remainder(const Interval& x, const Interval& y) { return x - y * truncate(x / y); }
Interval modulo(const Interval& x, const Interval& y) { return x - y * down(x / y); }
Interval past_whole(const Interval& x) { return x - truncate(x); }

Interval fract(const Interval& x) { return clamped(x - down(x), x.constant(0), x.constant(1)); }

Interval absolute(const Interval& x) {
  if (!x.is_known()) return Interval::unknown(std::abs(x.value), x.format);
  return {std::abs(x.value), x.least_magnitude(), x.magnitude(), x.format};
}

Interval signum(const Interval& x) {
  return mapped(x, [](double at) { return at > 0 ? 1.0 : at < 0 ? -1.0 : 0.0; });
}

Interval step(const Interval& edge, const Interval& x) {
  const auto at = [](double from, double to) { return to < from ? 0.0 : 1.0; };
  const Interval result{at(edge.value, x.value), at(edge.high, x.low), at(edge.low, x.high),
                        x.format};
  return edge.is_known() && x.is_known() ? result : result.or_anything();
}

Interval fused(const Interval& x, const Interval& y, const Interval& z) {
  const Interval apart = x * y + z;
  return Interval::rounded(std::fma(x.value, y.value, z.value), apart.low, apart.high, x.format);
}

// An inherited formula may be rearranged, and compilers use all of these forms.
Interval mix(const Interval& x, const Interval& y, const Interval& a) {
  const Interval spread = either(x + a * (y - x), x - x * a + y * a);
  return either(x * (x.constant(1) - a) + y * a, spread);
}

Interval smooth_step(const Interval& from, const Interval& to, const Interval& x) {
  const Interval t = clamped((x - from) / (to - from), x.constant(0), x.constant(1));
  const Interval two = x.constant(2);
  const Interval three = x.constant(3);
  const Interval result = either(t * t * (three - two * t), three * t * t - two * t * t * t);
  return from.high < to.low ? result : result.or_anything();
}

Interval quantise(const Interval& x) {
  const auto normal = [](double at) { return std::abs(at) < 0x1p-14 ? std::copysign(0, at) : at; };
  const Interval half = Interval::rounded(x.value, x.low, x.high, Format::half);
  return {normal(half.value), normal(half.low), normal(half.high), x.format};
}

// All of x is normal and has one exponent, or it is zero.
bool has_one_exponent(const Interval& x) {
  return x.is_zero() ||
         (x.is_finite() && !x.contains(0) && std::ilogb(x.low) == std::ilogb(x.high));
}

Interval significand(const Interval& x) {
  const Interval result = mapped(x, [](double at) {
    int exponent = 0;
    return std::frexp(at, &exponent);
  });
  return has_one_exponent(x) ? result : result.or_anything();
}

// One of the four operations, which follow IEEE 754 throughout under SignedZeroInfNanPreserve.
template <Interval (*rule)(const Interval&, const Interval&)>
Scalar with_specials(std::uint32_t code, const Scalar& a, const Scalar& b, const Scalar&) {
  const Format format{static_cast<std::uint8_t>(code)};
  const Interval x = Interval::of(a, format);
  const Interval y = Interval::of(b, format);
  const Interval result = rule(x, y);
  const bool is_certain =
      (x.is_point() || is_special(a, format)) && (y.is_point() || is_special(b, format));
  // An overflow is left out, since rounding towards zero gives the largest number.
  const bool is_prescribed = !x.is_finite() || !y.is_finite() || y.is_zero();
  return is_certain && is_prescribed && !result.is_known() ? special(result.value, format)
                                                           : result.scalar();
}

template <Interval (*rule)(const Interval&, const Interval&)>
Function basic(Format format) {
  if (!preserves(format, Preserved::specials)) return floating<rule>(format);
  return {with_specials<rule>, static_cast<std::uint32_t>(format)};
}

enum class IfUnordered : std::uint8_t { no, yes };

template <typename Relation, IfUnordered unordered>
Scalar compare(std::uint32_t code, const Scalar& a, const Scalar& b, const Scalar&) {
  const Interval x = Interval::of(a, Format(code));
  const Interval y = Interval::of(b, Format(code));
  if (std::isunordered(x.value, y.value)) {
    const bool is_certain = preserves(x.format, Preserved::specials) &&
                            is_special(std::isnan(x.value) ? a : b, x.format);
    return {unordered == IfUnordered::yes, is_certain ? 0 : any_value};
  }
  const Relation holds;
  const bool result = holds(x.value, y.value);
  const bool may_differ = (x.low < y.high && holds(0, 1) != result) ||
                          (x.high > y.low && holds(1, 0) != result) ||
                          (x.low <= y.high && y.low <= x.high && holds(0, 0) != result);
  return {result, may_differ || !x.is_known() || !y.is_known() ? any_value : 0};
}

template <typename Relation, IfUnordered unordered = IfUnordered::no>
Function comparison(Format format) {
  return {compare<Relation, unordered>, static_cast<std::uint32_t>(format)};
}

// The CTS relies on these for a NaN or an infinity that is an input, with no execution mode.
template <int category>
Scalar is_of_class(std::uint32_t code, const Scalar& a, const Scalar&, const Scalar&) {
  const Interval x = Interval::of(a, Format(code));
  const bool result = std::fpclassify(x.value) == category;
  return {result, x.is_known() || is_special(a, x.format) ? 0 : any_value};
}

}  // namespace real
}  // namespace

std::optional<Function> float_function(spv::Op opcode, Format format) {
  using namespace real;
  using enum spv::Op;
  constexpr IfUnordered yes = IfUnordered::yes;
  switch (opcode) {
    case OpFNegate: return floating<negate>(format);
    case OpFAdd: return basic<add>(format);
    case OpFSub: return basic<subtract>(format);
    case OpFMul:
    case OpVectorTimesScalar:
    case OpMatrixTimesScalar: return basic<multiply>(format);
    case OpFDiv: return basic<divide>(format);
    case OpFRem: return floating<real::remainder>(format);
    case OpFMod: return floating<modulo>(format);
    case OpQuantizeToF16: return floating<quantise>(format);
    case OpIsNan: return Function{is_of_class<FP_NAN>, static_cast<std::uint32_t>(format)};
    case OpIsInf: return Function{is_of_class<FP_INFINITE>, static_cast<std::uint32_t>(format)};
    case OpFOrdEqual: return comparison<std::equal_to<>>(format);
    case OpFOrdNotEqual: return comparison<std::not_equal_to<>>(format);
    case OpFOrdLessThan: return comparison<std::less<>>(format);
    case OpFOrdLessThanEqual: return comparison<std::less_equal<>>(format);
    case OpFOrdGreaterThan: return comparison<std::greater<>>(format);
    case OpFOrdGreaterThanEqual: return comparison<std::greater_equal<>>(format);
    case OpFUnordEqual: return comparison<std::equal_to<>, yes>(format);
    case OpFUnordNotEqual: return comparison<std::not_equal_to<>, yes>(format);
    case OpFUnordLessThan: return comparison<std::less<>, yes>(format);
    case OpFUnordLessThanEqual: return comparison<std::less_equal<>, yes>(format);
    case OpFUnordGreaterThan: return comparison<std::greater<>, yes>(format);
    case OpFUnordGreaterThanEqual: return comparison<std::greater_equal<>, yes>(format);
    default: return std::nullopt;
  }
}

std::optional<Function> float_function(GLSLstd450 opcode, Format format) {
  using namespace real;
  switch (opcode) {
    case GLSLstd450Round: return floating<nearest_whole>(format);
    case GLSLstd450RoundEven: return floating<to_even>(format);
    case GLSLstd450Trunc: return floating<real::truncate>(format);
    case GLSLstd450Floor: return floating<down>(format);
    case GLSLstd450Ceil: return floating<up>(format);
    case GLSLstd450Fract: return floating<fract>(format);
    case GLSLstd450FAbs: return floating<absolute>(format);
    case GLSLstd450FSign: return floating<signum>(format);
    case GLSLstd450FMin:
    case GLSLstd450NMin: return floating<minimum>(format);
    case GLSLstd450FMax:
    case GLSLstd450NMax: return floating<maximum>(format);
    case GLSLstd450FClamp:
    case GLSLstd450NClamp: return floating<clamped>(format);
    case GLSLstd450FMix: return floating<mix>(format);
    case GLSLstd450Step: return floating<step>(format);
    case GLSLstd450SmoothStep: return floating<smooth_step>(format);
    case GLSLstd450Fma: return floating<fused>(format);
    default: return elementary_function(opcode, format);
  }
}

Function whole_part(Format format) { return floating<real::truncate>(format); }
Function fractional_part(Format format) { return floating<real::past_whole>(format); }
Function significand_of(Format format) { return floating<real::significand>(format); }

Function exponent_of(Format format, unsigned result_width) {
  return {[](std::uint32_t code, const Scalar& a, const Scalar&, const Scalar&) {
            const Interval x = Interval::of(a, Format(code & 0xff));
            int exponent = 0;
            if (std::isfinite(x.value)) std::frexp(x.value, &exponent);
            return Scalar{exponent & low_bits(code >> 8),
                          real::has_one_exponent(x) ? 0 : any_value};
          },
          static_cast<std::uint32_t>(format) | result_width << 8};
}

Function scale_by_exponent(Format format, unsigned exponent_width) {
  return {[](std::uint32_t code, const Scalar& a, const Scalar& b, const Scalar&) {
            const Interval x = Interval::of(a, Format(code & 0xff));
            const int by = std::clamp<std::int64_t>(sign_extended(b.bits, code >> 8), -4096, 4096);
            const Interval result = Interval::rounded(
                std::ldexp(x.value, by), std::ldexp(x.low, by), std::ldexp(x.high, by), x.format);
            // GLSL.std.450 lets a device build 2^by first, which may overflow or be flushed.
            const int least = limits_of(x.format).min_exponent;
            if (b.error != 0 || by > 2 - least) return result.or_anything().scalar();
            return (by < least ? either(result, x.constant(0)) : result).scalar();
          },
          static_cast<std::uint32_t>(format) | exponent_width << 8};
}

}  // namespace litmus::script::arithmetic
