// What every generated test must satisfy. Each returns what is wrong, or nothing.
#pragma once

#include <cstdint>
#include <string>

#include "generators/suite/suite.h"

namespace litmus::generators {

// Race-free, and its outcome is forbidden or, for a twin, allowed.
std::string fault_under_model(const Generated& generated);

// One dispatch can run it, and it keeps Vulkan's rules for scopes and memory semantics.
std::string fault_under_environment(const Test& test);

// Equal for tests that differ only in the order of their threads and the names of their locations.
std::uint64_t program_hash(const Test& test);

}  // namespace litmus::generators
