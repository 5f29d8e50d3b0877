// Whether a predicate holds of values that Vulkan may leave inexact or undefined.
#pragma once

#include <functional>

#include "harness/script/script.h"
#include "litmus/operational/workload.h"

namespace litmus::script {

// Worst first, so that a conjunction is the least of its operands.
enum class Truth : std::uint8_t {
  no,
  undefined,     // it turns on a value of which nothing is promised
  within_error,  // true for a part of the error that Vulkan allows, and false for the rest
  yes,
};

Truth negated(Truth truth);

// `value_of` takes an index into `slots`.
using SlotValues = std::function<operational::Scalar(std::uint32_t)>;
Truth truth_of(const Predicate& predicate, std::span<const Slot> slots, const SlotValues& value_of);

}  // namespace litmus::script
