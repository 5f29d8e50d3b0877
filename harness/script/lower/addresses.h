// Arithmetic on addresses that never leaves a window, however wild the index.
#pragma once

#include "litmus/operational/workload.h"

namespace litmus::script::lowering {

// A negative index into a runtime array goes this much further down. Otherwise it could land on a
// member before the array, and pass for an access in bounds.
inline constexpr std::int64_t before_array = std::int64_t{1} << 38;

// Address a, plus the signed index b of that many bits, times the stride c.
operational::Function element_address(unsigned index_bits);
operational::Function runtime_element_address(unsigned index_bits);

struct WindowOffset {
  std::uint64_t window = 0;  // past every window for a null pointer
  std::int64_t offset = 0;
};

constexpr WindowOffset split_address(std::uint64_t address) {
  constexpr std::uint64_t half = std::uint64_t{1} << (operational::window_shift - 1);
  const std::uint64_t window = ((address + half) >> operational::window_shift) - 1;
  return {window, static_cast<std::int64_t>(address - operational::address_of(window))};
}

}  // namespace litmus::script::lowering
