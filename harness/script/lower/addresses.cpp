#include "harness/script/lower/addresses.h"

#include <algorithm>

namespace litmus::script::lowering {
namespace {

using operational::Scalar;

template <std::int64_t PenaltyIfNegative>
Scalar step_to_element(std::uint32_t bits, const Scalar& base, const Scalar& index,
                       const Scalar& stride) {
  constexpr std::int64_t longest_step = before_array / 4;
  constexpr std::int64_t furthest = before_array + 2 * longest_step;
  const std::int64_t count = static_cast<std::int64_t>(index.bits << (64 - bits)) >> (64 - bits);
  std::int64_t distance = 0;
  if (__builtin_mul_overflow(count, stride.bits, &distance)) {
    distance = count < 0 ? -longest_step : longest_step;
  }
  distance = std::clamp(distance, -longest_step, longest_step);
  if (count < 0) distance -= PenaltyIfNegative;
  const auto [window, offset] = split_address(base.bits);
  return {operational::address_of(window) + std::clamp(offset + distance, -furthest, furthest),
          base.error == 0 && index.error == 0 ? 0 : operational::any_value};
}

}  // namespace

operational::Function element_address(unsigned index_bits) {
  return {step_to_element<0>, index_bits};
}

operational::Function runtime_element_address(unsigned index_bits) {
  return {step_to_element<before_array>, index_bits};
}

}  // namespace litmus::script::lowering
