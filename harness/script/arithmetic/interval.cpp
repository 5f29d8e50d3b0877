// The rules are those of "Precision and Operation of SPIR-V Instructions" in the Vulkan
// specification. Ends are doubles, rounded outwards only when an operation on them is inexact.
#include "harness/script/arithmetic/interval.h"

#include <bit>
#include <cfloat>

#include "litmus/half.h"

namespace litmus::script::arithmetic {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

struct Ends {
  double low;
  double high;
};

// The doubles on either side of `nearest + residue`.
Ends around(double nearest, double residue) {
  return {residue < 0 ? std::nextafter(nearest, -infinity) : nearest,
          residue > 0 ? std::nextafter(nearest, infinity) : nearest};
}

// Knuth's two-sum finds what the addition lost.
Ends sum_ends(double x, double y) {
  const double sum = x + y;
  const double from_y = sum - x;
  return around(sum, (x - (sum - from_y)) + (y - from_y));
}

Ends product_ends(double x, double y) {
  const double product = x * y;
  // The residue of so small a product may itself underflow.
  if (std::abs(product) < 0x1p-960 && x != 0 && y != 0) {
    return {std::nextafter(product, -infinity), std::nextafter(product, infinity)};
  }
  return around(product, std::fma(x, y, -product));
}

// Any denormal operand or result may be flushed.
Interval with_flushing(Interval x) {
  if (preserves(x.format, Preserved::denormals)) return x;
  const double smallest = limits_of(x.format).smallest;
  if (x.low > 0 && x.low < smallest) x.low = 0;
  if (x.high < 0 && x.high > -smallest) x.high = 0;
  return x;
}

double stored(double value, Format format) {
  return float_value(float_bits(value, format), format);
}

bool is_power_of_two(const Interval& x) {
  int exponent = 0;
  return x.is_point() && std::abs(std::frexp(x.low, &exponent)) == 0.5;
}

}  // namespace

double FloatLimits::spacing(double x) const {
  const auto binade = std::bit_cast<double>(std::bit_cast<std::uint64_t>(x) & low_bits(11) << 52);
  return std::max(binade, smallest) / static_cast<double>(std::uint64_t{1} << (digits - 1));
}

const FloatLimits& limits_of(Format format) {
  static constexpr FloatLimits half{11, -14, 0x1p-14, 65504};
  // SPIR-V promises RelaxedPrecision less range than a half has.
  static constexpr FloatLimits relaxed{11, -14, 0x1p-14, 0x1p14};
  static constexpr FloatLimits single{24, -126, FLT_MIN, FLT_MAX};
  static constexpr FloatLimits wide{53, -1022, DBL_MIN, DBL_MAX};
  switch (plain(format)) {
    case Format::half: return half;
    case Format::relaxed: return relaxed;
    case Format::single: return single;
    case Format::wide: break;
  }
  return wide;
}

double float_value(std::uint64_t bits, Format format) {
  if (plain(format) == Format::wide) return std::bit_cast<double>(bits);
  if (plain(format) == Format::half) return from_half(bits);
  return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
}

std::uint64_t float_bits(double value, Format format) {
  // Hosts differ in the sign of the NaNs that they make.
  if (std::isnan(value)) value = std::numeric_limits<double>::quiet_NaN();
  if (plain(format) == Format::wide) return std::bit_cast<std::uint64_t>(value);
  if (plain(format) == Format::half) return to_half(value);
  return std::bit_cast<std::uint32_t>(static_cast<float>(value));
}

bool is_special(const Scalar& scalar, Format format) {
  return scalar.error != any_value && !std::isfinite(float_value(scalar.bits, format));
}

Scalar special(double value, Format format) {
  return {float_bits(value, format), std::isnan(value) ? FLT_MIN : 0};
}

float float_at_least(double x) {
  const auto nearest = static_cast<float>(x);
  return nearest < x ? std::nextafter(nearest, any_value) : nearest;
}

Interval Interval::of(const Scalar& scalar, Format format) {
  const double value = float_value(scalar.bits, format);
  if (std::isnan(value) || scalar.error == any_value) return unknown(value, format);
  if (std::isinf(value)) return {value, value, value, format};
  Interval x{value, value, value, format};
  if (scalar.error != 0) {
    x.low = sum_ends(value, -scalar.error).low;
    x.high = sum_ends(value, scalar.error).high;
  }
  return format == Format::relaxed ? rounded(value, x.low, x.high, format) : with_flushing(x);
}

Interval Interval::unknown(double value, Format format) {
  return {stored(value, format), -infinity, infinity, format};
}

Interval Interval::rounded(double value, double low, double high, Format format) {
  const FloatLimits& limits = limits_of(format);
  // A device may assume that no result is an infinity or a NaN.
  const bool is_in_range = low >= -limits.largest && high <= limits.largest;
  if (!is_in_range) return unknown(value, format);
  Interval x = with_flushing({stored(value, format), low, high, format});
  if (plain(format) != Format::wide) {
    x.low = std::floor(x.low / limits.spacing(x.low)) * limits.spacing(x.low);
    x.high = std::ceil(x.high / limits.spacing(x.high)) * limits.spacing(x.high);
  }
  return x;
}

Scalar Interval::scalar() const {
  const std::uint64_t bits = float_bits(value, format);
  if (low == value && high == value) return {bits};
  if (!is_finite() || !std::isfinite(value)) return {bits, any_value};
  return {bits, float_at_least(std::max(sum_ends(value, -low).high, sum_ends(high, -value).high))};
}

Interval operator-(const Interval& x) { return {-x.value, -x.high, -x.low, x.format}; }

Interval operator+(const Interval& x, const Interval& y) {
  return Interval::rounded(x.value + y.value, sum_ends(x.low, y.low).low,
                           sum_ends(x.high, y.high).high, x.format);
}

Interval operator-(const Interval& x, const Interval& y) { return x + -y; }

Interval operator*(const Interval& x, const Interval& y) {
  const double value = x.value * y.value;
  if (!x.is_finite() || !y.is_finite()) return Interval::unknown(value, x.format);
  Ends all = product_ends(x.low, y.low);
  if (!x.is_point() || !y.is_point()) {
    for (const Ends& corner :
         {product_ends(x.low, y.high), product_ends(x.high, y.low), product_ends(x.high, y.high)}) {
      all = {std::min(all.low, corner.low), std::max(all.high, corner.high)};
    }
  }
  return Interval::rounded(value, all.low, all.high, x.format);
}

Interval operator/(const Interval& x, const Interval& y) {
  const double value = x.value / y.value;
  const double smallest =
      limits_of(plain(x.format) == Format::wide ? Format::single : x.format).smallest;
  if (!x.is_finite() || y.least_magnitude() < smallest || y.magnitude() > 1 / smallest) {
    return Interval::unknown(value, x.format);
  }
  // Devices multiply by a reciprocal, and that of a power of two is exact.
  if (is_power_of_two(y)) return x * y.constant(1 / y.low);
  if (x.is_zero()) return x.constant(value);
  const auto [low, high] =
      std::minmax({x.low / y.low, x.low / y.high, x.high / y.low, x.high / y.high});
  const Interval reciprocal = within_ulps(2.5, 1 / y.value, 1 / y.high, 1 / y.low, x.format);
  return either(within_ulps(2.5, value, low, high, x.format), x * reciprocal);
}

Interval either(const Interval& x, const Interval& y) {
  const Interval both{x.value, std::min(x.low, y.low), std::max(x.high, y.high), x.format};
  return both.is_known() ? both : x.or_anything();
}

Interval widened(const Interval& x, double distance) {
  if (distance == 0) return x;
  return Interval::rounded(x.value, sum_ends(x.low, -distance).low, sum_ends(x.high, distance).high,
                           x.format);
}

Interval within_ulps(double ulps, double value, double low, double high, Format format) {
  // Doubles are promised only the precision of singles.
  const FloatLimits& limits = limits_of(plain(format) == Format::wide ? Format::single : format);
  const Interval result{value, low, high, format};
  return widened(result, ulps * limits.spacing(result.magnitude()));
}

Interval minimum(const Interval& x, const Interval& y) {
  const double value = std::fmin(x.value, y.value);
  if (!x.is_known() || !y.is_known()) return Interval::unknown(value, x.format);
  return {value, std::min(x.low, y.low), std::min(x.high, y.high), x.format};
}

Interval maximum(const Interval& x, const Interval& y) { return -minimum(-x, -y); }

Interval clamped(const Interval& x, const Interval& low, const Interval& high) {
  const Interval result = minimum(maximum(x, low), high);
  return low.high > high.low ? result.or_anything() : result;
}

Interval nearest_whole(const Interval& x) {
  Interval result = mapped(x, std::nearbyint);
  if (x.low - std::floor(x.low) == 0.5) result.low = std::floor(x.low);
  if (std::ceil(x.high) - x.high == 0.5) result.high = std::ceil(x.high);
  return result;
}

// Inherited from 1 / inversesqrt(x), which are good to 2.5 and 2 ULPs.
Interval square_root(const Interval& x) {
  const double value = std::sqrt(x.value);
  if (!x.is_finite() || x.low < 0) return Interval::unknown(value, x.format);
  if (x.is_zero()) return x;
  // An ULP of the inverse can be as much as two of the root.
  Interval root = within_ulps(6.6, value, std::sqrt(x.low), std::sqrt(x.high), x.format);
  if (root.is_finite()) root.low = std::max(root.low, 0.0);
  return root;
}

}  // namespace litmus::script::arithmetic
