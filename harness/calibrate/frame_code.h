// The program round a probe's threads, and the memory that it expects.
#pragma once

#include <array>

#include "compiler/agx/image.h"
#include "harness/calibrate/probe.h"

namespace litmus::calibrate {

// The launch's regions, whose addresses are its uniforms, in this order.
enum class Table : std::uint8_t { memory, descriptors, words, texels, duties, results, scratch };

constexpr agx::Address address_of(Table table) {
  return (agx::Address{0x20} << 32) + (agx::Address{static_cast<std::uint8_t>(table)} << 24);
}

// Each location has a square of the image, with a texel for each instance.
inline constexpr std::uint32_t square_side = 64;
inline constexpr agx::Image locations{address_of(Table::memory), square_side,
                                      location_count* square_side};

// Four tables have four words for each thread of the grid.
using Entry = std::array<std::uint32_t, 4>;

struct Words {
  std::array<std::uint32_t, location_count> index{};
  std::uint32_t local_offset = 0;
};

struct Texel {
  std::uint32_t column = 0;
  std::uint32_t row = 0;  // of x
  std::uint32_t scratch_word = 0;
  std::uint32_t unused = 0;
};

struct Duty {
  std::uint32_t branch = 0;  // branch_of() the thread that it plays, or 0
  std::uint32_t scratch_bursts = 0;
  std::uint32_t meeting_word = 0;  // of the scratch memory, or 0 if it does not wait for its team
  std::uint32_t token = 0;
};

inline constexpr std::uint32_t most_scratch_bursts = 16;

// A result is the token, and then the saved registers.
inline constexpr unsigned first_saved_word = 1;

std::uint32_t branch_of(const Probe& probe, const Thread& thread);
bool saves(const Thread& thread, Register name);

Code framed(const Probe& probe, Place extent);

}  // namespace litmus::calibrate
