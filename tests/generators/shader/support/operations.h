// The memory operations of a SPIR-V module, read without any of the emitter's code.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <ostream>
#include <span>
#include <string>
#include <vector>

namespace litmus::testing {

struct MemoryOperation {
  std::uint32_t opcode = 0;
  std::uint32_t storage = 0;  // of the pointer, if it has one
  std::uint32_t flags = 0;    // memory or image operands, without alignment
  std::optional<std::uint32_t> execution_scope;
  std::optional<std::uint32_t> scope;
  std::vector<std::uint32_t> semantics;

  auto operator<=>(const MemoryOperation&) const = default;
};

std::ostream& operator<<(std::ostream& stream, const MemoryOperation& operation);

// Sorted. Accesses to memory that no other invocation can reach are left out.
std::vector<MemoryOperation> memory_operations(std::span<const std::uint32_t> module);

// The first of Vulkan's rules for scopes and semantics that the module breaks, or nothing. They
// are newer than Debian 12's validator.
std::string broken_environment_rule(std::span<const std::uint32_t> module);

}  // namespace litmus::testing
