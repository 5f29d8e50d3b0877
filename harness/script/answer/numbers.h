// A scalar's bits as a number, and as text.
#pragma once

#include <string>

#include "harness/script/script.h"
#include "litmus/operational/workload.h"

namespace litmus::script {

// Exact, since a long double holds every 64-bit integer.
long double number_in(std::uint64_t bits, ScalarType type);

inline bool is_undefined(const operational::Scalar& value) {
  return value.error == operational::any_value || value.unwritten != 0;
}

// "-3", "0.33333334 ± 7.5e-08" or "an undefined value".
std::string describe_value(const operational::Scalar& value, ScalarType type);

// Alternatives: "7", "1 or 2", "one of 0 to 255, 300". A long list is cut, and counted.
std::string describe_values(std::vector<operational::Scalar> values, ScalarType type);

}  // namespace litmus::script
