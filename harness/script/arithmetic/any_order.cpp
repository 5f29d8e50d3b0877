#include "harness/script/arithmetic/any_order.h"

#include <bit>

namespace litmus::script::arithmetic {
namespace {

constexpr int no_grain = -2000;

// The exponent of the lowest bit that is set.
int grain_of(const Interval& x) {
  if (!x.is_point() || !x.is_finite()) return no_grain;
  int exponent = 0;
  const double significand = std::ldexp(std::abs(std::frexp(x.low, &exponent)), 53);
  return exponent - 53 + std::countr_zero(static_cast<std::uint64_t>(significand));
}

// Every partial sum is a normal number of at most so many digits.
bool fits_in(const Addends& addends, int digits, const FloatLimits& limits) {
  return addends.grain >= limits.min_exponent && addends.magnitude <= limits.largest &&
         addends.magnitude <= std::ldexp(1, addends.grain + digits);
}

// Whole numbers that cannot round, or short fractions. A sum of any others is exact only by luck,
// which another order need not share.
bool is_plain(Addends addends, const FloatLimits& limits) {
  const int digits = addends.grain >= 0 ? limits.digits : limits.digits * 3 / 4;
  addends.grain = std::min<int>(addends.grain, 0);
  return fits_in(addends, digits, limits);
}

// Had this addend come first, each earlier addition would have rounded a total larger by it. Only
// their total is known, so their number is estimated from that.
double earlier_roundings(const Interval& total, const Interval& sum) {
  constexpr double most = 8192;  // or else cancellation would inflate the estimate without end
  const FloatLimits& limits = limits_of(sum.format);
  Addends alone;
  alone.include(total);
  const double unit = std::ldexp(1, std::min<int>(alone.grain, 0));
  if (is_plain(alone, limits) && unit < limits.spacing(sum.magnitude())) {
    return std::min(most, total.magnitude() / unit);
  }
  return std::min(most, (total.high - total.low) / 2 / total.magnitude() / limits.epsilon());
}

Interval accumulate(const Interval& total, const Interval& addend) {
  const Interval sum = total + addend;
  if (!sum.is_finite() || total.is_zero() || addend.is_zero()) return sum;
  const FloatLimits& limits = limits_of(sum.format);
  Addends both;
  both.include(total);
  both.include(addend);
  if (is_plain(both, limits)) return sum;
  const double rounded =
      total.magnitude() + (1 + earlier_roundings(total, sum)) * addend.magnitude();
  return widened(sum, limits.epsilon() * rounded);
}

template <typename Terms>
Scalar include_two(std::uint32_t code, const Scalar& so_far, const Scalar& a, const Scalar& b) {
  auto terms = std::bit_cast<Terms>(so_far.bits);
  terms.include(Interval::of(a, Format(code)));
  terms.include(Interval::of(b, Format(code)));
  return {std::bit_cast<std::uint64_t>(terms)};
}

}  // namespace

void Addends::include(const Interval& addend) {
  if (addend.is_zero()) return;
  magnitude = float_at_least(magnitude + addend.magnitude());
  grain = count == 0 ? grain_of(addend) : std::min<int>(grain, grain_of(addend));
  ++count;
}

Interval Addends::reordered(const Interval& sum) const {
  const FloatLimits& limits = limits_of(sum.format);
  if (count <= 2 || fits_in(*this, limits.digits, limits)) return sum;
  const double largest = magnitude * std::pow(1 + limits.epsilon(), count);
  if (largest > limits.largest) return sum.or_anything();
  const double flushed = grain < limits.min_exponent ? limits.smallest : 0;
  return widened(sum, (count - 1) * std::max(limits.spacing(largest), flushed));
}

void Factors::include(const Interval& factor) {
  largest = float_at_least(largest * std::max(1.0, factor.magnitude()));
  smallest = -float_at_least(-smallest * std::min(1.0, factor.least_magnitude()));
}

Interval Factors::reordered(const Interval& product, unsigned count) const {
  if (count <= 2) return product;
  const FloatLimits& limits = limits_of(product.format);
  const double growth = std::expm1(count * limits.epsilon());
  if (largest * (1 + growth) > limits.largest) return product.or_anything();
  if (product.is_zero()) return product;
  const double flushed =
      smallest < limits.smallest * (1 + growth) ? count * limits.smallest * largest : 0;
  // If the whole product has few enough digits, so has every part of it.
  return widened(product, flushed + (product.is_point() ? 0 : growth * product.magnitude()));
}

Function include_addends(Format format) {
  return {include_two<Addends>, static_cast<std::uint32_t>(format)};
}

Function include_factors(Format format) {
  return {include_two<Factors>, static_cast<std::uint32_t>(format)};
}

Function reorder_product(Format format, unsigned count) {
  return {[](std::uint32_t code, const Scalar& product, const Scalar& factors, const Scalar&) {
            const Interval in_order = Interval::of(product, Format(code & 0xff));
            return std::bit_cast<Factors>(factors.bits).reordered(in_order, code >> 8).scalar();
          },
          static_cast<std::uint32_t>(format) | count << 8};
}

Function reorder_sum(Format format) {
  return {[](std::uint32_t code, const Scalar& sum, const Scalar& addends, const Scalar&) {
            const Interval in_order = Interval::of(sum, Format(code));
            return std::bit_cast<Addends>(addends.bits).reordered(in_order).scalar();
          },
          static_cast<std::uint32_t>(format)};
}

Function atomic_float_add(Format format) { return floating<accumulate>(format); }

}  // namespace litmus::script::arithmetic
