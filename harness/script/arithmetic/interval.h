// A float with every value that Vulkan lets a device have in its place.
#pragma once

#include <algorithm>
#include <cmath>

#include "harness/script/arithmetic/functions.h"

namespace litmus::script::arithmetic {

struct FloatLimits {
  int digits;  // of the significand
  int min_exponent;
  double smallest;  // normal number
  double largest;

  // The gap between the numbers of x's binade.
  double spacing(double x) const;
  double epsilon() const { return spacing(1); }
};

// Of the narrowest type that a device may compute in.
const FloatLimits& limits_of(Format format);

// The ends also enclose what the operations so far would give with no rounding, so an interval
// holds when a compiler fuses a multiplication with an addition or keeps more digits.
struct Interval {
  double value = 0;  // as IEEE 754 gives it, rounding to nearest
  double low = 0;
  double high = 0;
  Format format = Format::single;

  // An operand, which may have been flushed to zero or narrowed.
  static Interval of(const Scalar& scalar, Format format);
  static Interval unknown(double value, Format format);
  // A result that is correctly rounded, in either direction, from between these ends.
  static Interval rounded(double value, double low, double high, Format format);

  Scalar scalar() const;
  Interval constant(double x) const { return rounded(x, x, x, format); }
  Interval or_anything() const { return unknown(value, format); }

  bool is_known() const { return is_finite() || is_point(); }  // so it may be an infinity
  bool is_finite() const { return std::isfinite(low) && std::isfinite(high); }
  bool is_point() const { return low == high; }
  bool is_zero() const { return low == 0 && high == 0; }
  bool contains(double x) const { return low <= x && x <= high; }
  double magnitude() const { return std::max(-low, high); }
  double least_magnitude() const { return std::max({0.0, low, -high}); }
};

double float_value(std::uint64_t bits, Format format);
std::uint64_t float_bits(double value, Format format);
float float_at_least(double x);

// Certainly an infinity, or certainly a NaN.
bool is_special(const Scalar& scalar, Format format);
// A NaN gets a token error, since its bits are the device's choice.
Scalar special(double value, Format format);

Interval operator-(const Interval& x);
Interval operator+(const Interval& x, const Interval& y);
Interval operator-(const Interval& x, const Interval& y);
Interval operator*(const Interval& x, const Interval& y);
Interval operator/(const Interval& x, const Interval& y);

// With the value of the first.
Interval either(const Interval& x, const Interval& y);
Interval widened(const Interval& x, double distance);
// A result that is at most so many ULPs from the true one, which lies between `low` and `high`.
Interval within_ulps(double ulps, double value, double low, double high, Format format);

Interval minimum(const Interval& x, const Interval& y);
Interval maximum(const Interval& x, const Interval& y);
Interval clamped(const Interval& x, const Interval& low, const Interval& high);
// GLSL's round(), which may take a half either way.
Interval nearest_whole(const Interval& x);
Interval square_root(const Interval& x);

// The image of x under a function that never falls and needs no rounding.
inline Interval mapped(const Interval& x, double (*rising)(double)) {
  if (!x.is_finite()) return Interval::unknown(rising(x.value), x.format);
  return {rising(x.value), rising(x.low), rising(x.high), x.format};
}

// A function of one, two or three intervals as a function of scalars.
template <auto rule>
Function floating(Format format) {
  return {[](std::uint32_t code, const Scalar& a, const Scalar& b, const Scalar& c) {
            const auto in = [&](const Scalar& x) { return Interval::of(x, Format(code)); };
            using Rule = decltype(rule);
            if constexpr (std::is_invocable_v<Rule, Interval>) {
              return rule(in(a)).scalar();
            } else if constexpr (std::is_invocable_v<Rule, Interval, Interval>) {
              return rule(in(a), in(b)).scalar();
            } else {
              return rule(in(a), in(b), in(c)).scalar();
            }
          },
          static_cast<std::uint32_t>(format)};
}

}  // namespace litmus::script::arithmetic
