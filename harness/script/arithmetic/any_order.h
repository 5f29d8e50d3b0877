// Float sums and products whose order is the device's to choose.
#pragma once

#include "harness/script/arithmetic/interval.h"

namespace litmus::script::arithmetic {

// What bounds the rounding of a sum in every order. It fits in a register, and zero is empty.
struct Addends {
  float magnitude = 0;      // no partial sum is larger
  std::int16_t grain = 0;   // each is a multiple of 2^grain
  std::uint16_t count = 0;  // of those that may not be zero

  void include(const Interval& addend);
  // From the sum in one order to the sum in any.
  Interval reordered(const Interval& sum) const;
};

// Likewise for a product: how large and how small a part of it can be.
struct Factors {
  float largest = 1;
  float smallest = 1;

  void include(const Interval& factor);
  Interval reordered(const Interval& product, unsigned count) const;
};

Function include_addends(Format format);                  // (Addends, addend, addend)
Function reorder_sum(Format format);                      // (sum, Addends)
Function include_factors(Format format);                  // (Factors, factor, factor)
Function reorder_product(Format format, unsigned count);  // (product, Factors)
Function atomic_float_add(Format format);

}  // namespace litmus::script::arithmetic
