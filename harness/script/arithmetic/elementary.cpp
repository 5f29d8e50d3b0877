// Roots, exponentials and trigonometry, with the bounds of Vulkan's table for GLSL.std.450.
#include <numbers>

#include "harness/script/arithmetic/interval.h"

namespace litmus::script::arithmetic {
namespace {
namespace elementary {

using std::numbers::pi;
using Curve = double (*)(double);

bool is_coarse(const Interval& x) { return limits_of(x.format).digits < 24; }

// The result may be as far from the true value, on either side, as the formula can be.
Interval inherited(double value, const Interval& formula) {
  if (!formula.is_finite() || !std::isfinite(value)) {
    return Interval::unknown(value, formula.format);
  }
  const double distance = std::max(value - formula.low, formula.high - value);
  return Interval::rounded(value, value - distance, value + distance, formula.format);
}

Interval inverse_root(const Interval& x) {
  const double value = 1 / std::sqrt(x.value);
  if (!x.is_finite() || x.low <= 0) return Interval::unknown(value, x.format);
  return within_ulps(2, value, 1 / std::sqrt(x.high), 1 / std::sqrt(x.low), x.format);
}

Interval exponential(const Interval& x, Curve curve) {
  const double ulps = (is_coarse(x) ? 1 : 3) + 2 * x.magnitude();
  return within_ulps(ulps, curve(x.value), curve(x.low), curve(x.high), x.format);
}

Interval logarithm(const Interval& x, Curve curve) {
  if (!x.is_finite() || x.low <= 0) return Interval::unknown(curve(x.value), x.format);
  const Interval truth = mapped(x, curve);
  const Interval far = within_ulps(3, truth.value, truth.low, truth.high, x.format);
  const Interval near = widened(truth, is_coarse(x) ? 0x1p-7 : 0x1p-21);
  return x.high < 0.5 || x.low > 2 ? far : either(near, far);
}

Interval exp(const Interval& x) { return exponential(x, std::exp); }
Interval exp2(const Interval& x) { return exponential(x, std::exp2); }
Interval log(const Interval& x) { return logarithm(x, std::log); }
Interval log2(const Interval& x) { return logarithm(x, std::log2); }

Interval pow(const Interval& x, const Interval& y) {
  if (x.is_zero() && y.is_finite() && y.low > 0) {
    // A device need not make log2(0) infinite, and some take it to be the least exponent.
    const FloatLimits& limits = limits_of(x.format);
    const double most = std::pow(2 * limits.smallest, y.low);
    return Interval::rounded(0, 0, most < limits.spacing(0) / 2 ? 0 : most, x.format);
  }
  return inherited(std::pow(x.value, y.value), exp2(y * log2(x)));
}

// Nothing is promised outside [-pi, pi]. Inside, `peak` and `trough` are the only turning points.
Interval wave(const Interval& x, Curve curve, double peak, double trough) {
  if (x.magnitude() > pi) return Interval::unknown(curve(x.value), x.format);
  const auto [low, high] = std::minmax({curve(x.low), curve(x.high)});
  const Interval truth{curve(x.value), x.contains(trough) ? -1 : low, x.contains(peak) ? 1 : high,
                       x.format};
  return widened(truth, is_coarse(x) ? 0x1p-7 : 0x1p-11);
}

Interval sin(const Interval& x) { return wave(x, std::sin, pi / 2, -pi / 2); }
Interval cos(const Interval& x) { return wave(x, std::cos, 0, pi); }
Interval tan(const Interval& x) { return inherited(std::tan(x.value), sin(x) / cos(x)); }

// Takes a y of zero to be positive.
Interval angle(const Interval& y, const Interval& x) {
  const double value = std::atan2(y.value, x.value);
  if (!x.is_finite() || !y.is_finite() || (x.contains(0) && y.contains(0))) {
    return Interval::unknown(value, x.format);
  }
  const double ulps = is_coarse(x) ? 5 : 4096;
  if (x.low < 0 && y.low < 0 && y.high >= 0) return within_ulps(ulps, value, -pi, pi, x.format);
  const auto at = [](double rise, double run) { return std::atan2(rise + 0.0, run); };
  const auto [low, high] =
      std::minmax({at(y.low, x.low), at(y.low, x.high), at(y.high, x.low), at(y.high, x.high)});
  return within_ulps(ulps, value, low, high, x.format);
}

// A zero may have either sign, which on the negative axis is the sign of the result.
Interval atan2(const Interval& y, const Interval& x) {
  const Interval result = angle(y, x);
  return x.low < 0 && y.contains(0) ? either(result, -result) : result;
}

Interval atan(const Interval& x) { return angle(x, x.constant(1)); }
Interval other_leg(const Interval& x) { return square_root(x.constant(1) - x * x); }
Interval asin(const Interval& x) { return inherited(std::asin(x.value), angle(x, other_leg(x))); }
Interval acos(const Interval& x) { return inherited(std::acos(x.value), angle(other_leg(x), x)); }

Interval sinh(const Interval& x) {
  return inherited(std::sinh(x.value), (exp(x) - exp(-x)) * x.constant(0.5));
}

Interval cosh(const Interval& x) {
  return inherited(std::cosh(x.value), (exp(x) + exp(-x)) * x.constant(0.5));
}

Interval tanh(const Interval& x) { return inherited(std::tanh(x.value), sinh(x) / cosh(x)); }

Interval asinh(const Interval& x) {
  return inherited(std::asinh(x.value), log(x + square_root(x * x + x.constant(1))));
}

Interval acosh(const Interval& x) {
  return inherited(std::acosh(x.value), log(x + square_root(x * x - x.constant(1))));
}

Interval atanh(const Interval& x) {
  const Interval one = x.constant(1);
  return inherited(std::atanh(x.value), log((one + x) / (one - x)) * x.constant(0.5));
}

Interval radians(const Interval& x) { return x * x.constant(pi / 180); }
Interval degrees(const Interval& x) { return x * x.constant(180 / pi); }

}  // namespace elementary
}  // namespace

std::optional<Function> elementary_function(GLSLstd450 opcode, Format format) {
  switch (opcode) {
    case GLSLstd450Sqrt: return floating<square_root>(format);
    case GLSLstd450InverseSqrt: return floating<elementary::inverse_root>(format);
    case GLSLstd450Exp: return floating<elementary::exp>(format);
    case GLSLstd450Exp2: return floating<elementary::exp2>(format);
    case GLSLstd450Log: return floating<elementary::log>(format);
    case GLSLstd450Log2: return floating<elementary::log2>(format);
    case GLSLstd450Pow: return floating<elementary::pow>(format);
    case GLSLstd450Sin: return floating<elementary::sin>(format);
    case GLSLstd450Cos: return floating<elementary::cos>(format);
    case GLSLstd450Tan: return floating<elementary::tan>(format);
    case GLSLstd450Asin: return floating<elementary::asin>(format);
    case GLSLstd450Acos: return floating<elementary::acos>(format);
    case GLSLstd450Atan: return floating<elementary::atan>(format);
    case GLSLstd450Atan2: return floating<elementary::atan2>(format);
    case GLSLstd450Sinh: return floating<elementary::sinh>(format);
    case GLSLstd450Cosh: return floating<elementary::cosh>(format);
    case GLSLstd450Tanh: return floating<elementary::tanh>(format);
    case GLSLstd450Asinh: return floating<elementary::asinh>(format);
    case GLSLstd450Acosh: return floating<elementary::acosh>(format);
    case GLSLstd450Atanh: return floating<elementary::atanh>(format);
    case GLSLstd450Radians: return floating<elementary::radians>(format);
    case GLSLstd450Degrees: return floating<elementary::degrees>(format);
    default: return std::nullopt;
  }
}

}  // namespace litmus::script::arithmetic
