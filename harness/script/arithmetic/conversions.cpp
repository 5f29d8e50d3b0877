// Conversions between integers, floats and normalised integers.
#include <bit>

#include "harness/script/arithmetic/interval.h"

namespace litmus::script {
namespace arithmetic {
namespace {
namespace convert {

// A function's code. Each end is an integer's width or a float's format.
struct Between {
  std::uint8_t from;
  std::uint8_t to;
  Sign sign;
  std::uint8_t rounding;

  Interval operand(const Scalar& a) const { return Interval::of(a, Format{from}); }
  bool is_signed() const { return sign == Sign::is_signed; }
};

template <Scalar (*rule)(Between, const Scalar&)>
Function between(auto from, auto to, Sign sign = Sign::is_unsigned,
                 spv::FPRoundingMode rounding = {}) {
  const Between code{static_cast<std::uint8_t>(from), static_cast<std::uint8_t>(to), sign,
                     static_cast<std::uint8_t>(rounding)};
  return {[](std::uint32_t packed, const Scalar& a, const Scalar&, const Scalar&) {
            return rule(std::bit_cast<Between>(packed), a);
          },
          std::bit_cast<std::uint32_t>(code)};
}

Scalar integers(Between types, const Scalar& a) {
  const std::uint64_t wide = types.is_signed() ? sign_extended(a.bits, types.from) : a.bits;
  return {wide & low_bits(types.to), error_from(a)};
}

Interval integer_as_interval(Between types, const Scalar& a) {
  const __int128_t whole =
      types.is_signed() ? __int128_t{sign_extended(a.bits, types.from)} : a.bits;
  const auto nearest = static_cast<double>(whole);
  if (a.error != 0) return Interval::unknown(nearest, Format{types.to});
  const auto back = static_cast<__int128_t>(nearest);
  return Interval::rounded(nearest, back > whole ? std::nextafter(nearest, -HUGE_VAL) : nearest,
                           back < whole ? std::nextafter(nearest, HUGE_VAL) : nearest,
                           Format{types.to});
}

Scalar to_float(Between types, const Scalar& a) { return integer_as_interval(types, a).scalar(); }

Scalar whole_as_integer(Between types, const Interval& x) {
  const double end = std::ldexp(1, types.is_signed() ? types.to - 1 : types.to);
  const bool is_in_range = x.value >= (types.is_signed() ? -end : 0) && x.value < end;
  if (!is_in_range) return {0, any_value};
  const auto bits = static_cast<std::uint64_t>(static_cast<__int128_t>(x.value));
  return {bits & low_bits(types.to), x.is_point() ? 0 : any_value};
}

Scalar to_integer(Between types, const Scalar& a) {
  return whole_as_integer(types, mapped(types.operand(a), std::trunc));
}

Scalar floats(Between types, const Scalar& a) {
  const Interval x = types.operand(a);
  const bool is_relaxed =
      Format{types.from} == Format::relaxed || Format{types.to} == Format::relaxed;
  if (!is_relaxed && is_special(a, x.format)) return special(x.value, Format{types.to});
  return Interval::rounded(x.value, x.low, x.high, Format{types.to}).scalar();
}

Scalar floats_in_mode(Between types, const Scalar& a) {
  const Format format{types.to};
  const auto in_mode = [&](double at) {
    const double spacing = limits_of(format).spacing(at);
    switch (static_cast<spv::FPRoundingMode>(types.rounding)) {
      case spv::FPRoundingMode::RTZ: return std::trunc(at / spacing) * spacing;
      case spv::FPRoundingMode::RTP: return std::ceil(at / spacing) * spacing;
      case spv::FPRoundingMode::RTN: return std::floor(at / spacing) * spacing;
      default: return std::nearbyint(at / spacing) * spacing;
    }
  };
  const Interval x = types.operand(a);
  if (!x.is_finite()) return floats(types, a);
  const Interval result =
      Interval::rounded(in_mode(x.value), in_mode(x.low), in_mode(x.high), format);
  const bool may_flush =
      !preserves(format, Preserved::denormals) && x.least_magnitude() < limits_of(format).smallest;
  return (may_flush ? either(result, result.constant(0)) : result).scalar();
}

// A device may ignore the sign of a zero.
Scalar float_as_bits(Between types, const Scalar& a) {
  return {a.bits, a.bits == low_bits(types.from - 1) + 1 ? any_value : error_from(a)};
}

Scalar through_16_bits(Between types, const Scalar& a) {
  const std::uint64_t kept = types.is_signed() ? sign_extended(a.bits, 16) : a.bits & low_bits(16);
  return {a.bits, (kept & low_bits(32)) == a.bits ? error_from(a) : any_value};
}

Scalar to_boolean(Between, const Scalar& a) { return {a.bits != 0, error_from(a)}; }

double full_scale(Between types, unsigned width) {
  return static_cast<double>(low_bits(types.is_signed() ? width - 1 : width));
}

Interval scaled_up(Between types, const Scalar& a) {
  const Interval x = types.operand(a);
  const Interval unit = clamped(x, x.constant(types.is_signed() ? -1 : 0), x.constant(1));
  return unit * x.constant(full_scale(types, types.to));
}

Scalar pack(Between types, const Scalar& a) {
  return whole_as_integer(types, nearest_whole(scaled_up(types, a)));
}

// An image may take either neighbour of a value that is not whole.
Scalar to_texel(Between types, const Scalar& a) {
  const Interval x = scaled_up(types, a);
  const double nearest = std::nearbyint(x.value);
  Scalar texel = whole_as_integer(types, {nearest, nearest, nearest, x.format});
  texel.error += float_at_least(
      x.is_finite() ? std::max(nearest - std::floor(x.low), std::ceil(x.high) - nearest)
                    : HUGE_VAL);
  return texel;
}

Scalar unpack(Between types, const Scalar& a) {
  const Interval x = integer_as_interval(types, a);
  const Interval quotient = x / x.constant(full_scale(types, types.from));
  return maximum(quotient, x.constant(-1)).scalar();
}

// An image's ends of the range are exact.
Scalar from_texel(Between types, const Scalar& a) {
  const Scalar nominal = unpack(types, {a.bits});
  const Interval x = Interval::of(nominal, Format{types.to});
  if (a.error != 0)
    return widened(x, float_at_least(a.error / full_scale(types, types.from))).scalar();
  return std::abs(x.value) == 1 ? Scalar{nominal.bits} : nominal;
}

}  // namespace convert
}  // namespace

using convert::between;

Function resize_integer(Sign sign, unsigned from, unsigned to) {
  return between<convert::integers>(from, to, sign);
}

Function integer_to_float(Sign sign, unsigned from, Format to) {
  return between<convert::to_float>(from, to, sign);
}

Function float_to_integer(Format from, Sign sign, unsigned to) {
  return between<convert::to_integer>(from, to, sign);
}

Function resize_float(Format from, Format to, std::optional<spv::FPRoundingMode> rounding) {
  if (!rounding || to == Format::relaxed) return between<convert::floats>(from, to);
  return between<convert::floats_in_mode>(from, to, Sign::is_signed, *rounding);
}

Function bits_of_float(unsigned width) { return between<convert::float_as_bits>(width, width); }

Function pack_normalised(Sign sign, unsigned width, Format from) {
  return between<convert::pack>(from, width, sign);
}

Function unpack_normalised(Sign sign, unsigned width, Format to) {
  return between<convert::unpack>(width, to, sign);
}

}  // namespace arithmetic

operational::Function conversion(ScalarType from, ScalarType to) {
  using namespace arithmetic;
  if (from == to) return {};
  if (to.kind == ScalarType::Kind::boolean) {
    // The second operand of a step is zero unless it is given.
    return is_float(from) ? *float_function(spv::Op::OpFUnordNotEqual, format_of(from))
                          : between<convert::to_boolean>(from.bits, 1);
  }
  if (is_float(from)) {
    return is_float(to) ? resize_float(format_of(from), format_of(to))
                        : float_to_integer(format_of(from), sign_of(to), to.bits);
  }
  return is_float(to) ? integer_to_float(sign_of(from), from.bits, format_of(to))
                      : resize_integer(sign_of(from), from.bits, to.bits);
}

operational::Function relax(ScalarType type) {
  using namespace arithmetic;
  if (is_float(type)) return resize_float(Format::relaxed, Format::single);
  return between<convert::through_16_bits>(32, 32, sign_of(type));
}

operational::Function from_normalised(ScalarType component) {
  using namespace arithmetic;
  return between<convert::from_texel>(component.bits, Format::single, sign_of(component));
}

operational::Function to_normalised(ScalarType component) {
  using namespace arithmetic;
  return between<convert::to_texel>(Format::single, component.bits, sign_of(component));
}

}  // namespace litmus::script
