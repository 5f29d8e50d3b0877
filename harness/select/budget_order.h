// The order in which to run tests when the time may not last for all of them.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "harness/select/selection.h"

namespace litmus::harness {

// Indices into `cases`. Each family has a test before any has a second, and within a family so does
// each shape. A file is a family of its own. The seed decides which tests of a shape come first.
std::vector<std::size_t> budget_order(std::span<const Case> cases, std::uint64_t seed);

}  // namespace litmus::harness
