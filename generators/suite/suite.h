// The generated suites. A test is a function of its name, so a suite is a stream of names.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "litmus/test.h"

namespace litmus::generators {

// Each holds the one before it.
enum class Suite : std::uint8_t { smoke, gate, full };

// The litmus tests, always in the same order. shaders.h has the rest of a suite.
void for_each_name(Suite suite, const std::function<void(std::string_view)>& visit);

// Where a test lies on one axis. Both strings last as long as the program.
struct Coordinate {
  std::string_view axis;
  std::string_view value;

  auto operator<=>(const Coordinate&) const = default;
};

// "family", "shape", then the family's axes in the order of the name, defaults included.
using Coordinates = std::vector<Coordinate>;

struct Generated {
  Test test;
  // The weakened test that allows what this one forbids. Empty for a twin itself, and where there
  // is no ordering to take away, as in a coherence test.
  std::string twin;
  bool is_twin = false;
  Coordinates axes;
};

// The suites are samples, and this also builds the valid names that they leave out. Nothing if the
// name is no test's.
std::optional<Generated> generate(std::string_view name);

}  // namespace litmus::generators
