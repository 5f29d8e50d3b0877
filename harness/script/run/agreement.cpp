#include "harness/script/run/agreement.h"

#include <algorithm>
#include <cmath>

#include "harness/script/answer/numbers.h"

namespace litmus::script {

bool agrees(const operational::Scalar& value, const operational::Scalar& allowed,
            std::uint8_t bytes, const std::optional<ScalarType>& type) {
  if (is_undefined(allowed)) return true;
  // Errors are bounds, and a rewritten shader's may be far looser than its results are.
  if (is_undefined(value)) return !allowed.is_exact();
  if (value.bits == allowed.bits) return true;

  const long double error = static_cast<long double>(value.error) + allowed.error;
  const auto bits = static_cast<std::uint8_t>(8 * bytes);
  const bool is_float = type && type->kind == ScalarType::Kind::floating;
  if (is_float || (!type && error != 0 && bytes > 1)) {
    const long double a = number_in(value.bits, {ScalarType::Kind::floating, bits});
    const long double b = number_in(allowed.bits, {ScalarType::Kind::floating, bits});
    if ((std::isnan(a) && std::isnan(b)) || std::abs(a - b) <= error) return true;
  }
  const std::uint64_t mask = ~std::uint64_t{0} >> (64 - bits);
  const std::uint64_t distance =
      std::min((value.bits - allowed.bits) & mask, (allowed.bits - value.bits) & mask);
  return !is_float && static_cast<long double>(distance) <= error;
}

}  // namespace litmus::script
