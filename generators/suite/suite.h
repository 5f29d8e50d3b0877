// The generated suites. A test is a function of its name, so a suite is a stream of names.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "litmus/test.h"

namespace litmus::generators {

// Each holds the one before it.
enum class Suite : std::uint8_t { smoke, gate, full };

// Always in the same order.
void for_each_name(Suite suite, const std::function<void(std::string_view)>& visit);

struct Generated {
  Test test;
  // The weakened test that allows what this one forbids. Empty for a twin itself.
  std::string twin;
};

// Nothing if no suite has a test of that name.
std::optional<Generated> generate(std::string_view name);

}  // namespace litmus::generators
