// IEEE 754's 16-bit floats, which GCC 12 has in C++ only on x86.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace litmus {

inline float from_half(std::uint16_t bits) {
  const int exponent = bits >> 10 & 31;
  const int fraction = bits & 1023;
  const auto significand = static_cast<float>(exponent == 0 ? fraction : fraction | 1024);
  const float magnitude = exponent < 31   ? std::ldexp(significand, std::max(exponent, 1) - 25)
                          : fraction == 0 ? HUGE_VALF
                                          : NAN;
  return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}

// To the nearest, and to the even one at a tie.
inline std::uint16_t to_half(double value) {
  constexpr int infinity = 0x7c00;
  if (std::isnan(value)) return infinity | 0x200;
  const double magnitude = std::min(std::fabs(value), 0x1p16);
  const int exponent = std::ilogb(std::max(magnitude, 0x1p-14));
  // The leading 1, or a carry out of the fraction, adds to the exponent's field.
  const auto significand = static_cast<int>(std::nearbyint(std::ldexp(magnitude, 10 - exponent)));
  return (std::signbit(value) ? 0x8000 : 0) | (((exponent + 14) << 10) + significand);
}

}  // namespace litmus
