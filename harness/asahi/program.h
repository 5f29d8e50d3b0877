// What a driver must know of a program. A Launch has only its bytes, so this reads them.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "harness/asahi/uapi.h"

namespace litmus::asahi {

inline constexpr std::uint32_t most_threadgroup_threads = 1024;
inline constexpr std::uint32_t most_threadgroup_bytes = 32768;

// Each count is one more than the highest that the code names.
struct Needs {
  std::uint32_t register_halves = 0;
  std::uint32_t uniform_halves = 0;
  std::uint32_t texture_states = 0;
  std::uint32_t sampler_states = 0;
  bool reads_images = false;  // which takes the driver's sampler, in state 0
  bool is_understood = true;  // else there are bytes that do not decode, and the counts may be low
};

Needs needs_of(std::span<const std::uint8_t> code);

// How many threads fit in one core, as a threadgroup's must, when each has so many registers.
std::uint32_t most_threads(std::uint32_t register_halves);

// The bytes to load. They are the same but for one bit of each device atomic, which is set on a
// chip of more than one cluster and clear on any other, and for the traps after the end.
std::vector<std::uint8_t> loadable(std::span<const std::uint8_t> code, const uapi::Params& chip);

}  // namespace litmus::asahi
