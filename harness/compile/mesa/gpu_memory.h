#pragma once

#include <cstdint>
#include <span>

#include "compiler/agx/launch.h"

namespace litmus::mesa {

// The GPU's address space.
class GpuMemory {
 public:
  virtual ~GpuMemory() = default;

  // From the address to the end of its mapping; empty if it is in none.
  virtual std::span<const std::uint8_t> from(agx::Address address) = 0;
};

}  // namespace litmus::mesa
