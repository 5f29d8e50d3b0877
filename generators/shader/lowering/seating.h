#pragma once

#include <cstdint>
#include <vector>

#include "litmus/test.h"

namespace litmus::generators {

inline constexpr std::uint32_t quad_lanes = 4;

struct Seat {
  std::uint32_t workgroup = 0;
  std::uint32_t subgroup = 0;
  std::uint32_t lane = 0;
};

// The threads' placements, numbered without gaps. A fragment test is one workgroup of quads.
struct Seating {
  // Throws Unsupported if a subgroup has more threads than `subgroup_size`.
  Seating(const Test& test, std::uint32_t subgroup_size);

  std::vector<Seat> seats;  // by ThreadId
  std::uint32_t workgroups = 1;
  std::uint32_t subgroups = 1;  // in the workgroup that has most
  std::uint32_t lanes = 1;      // in the subgroup that has most
};

// The lanes that are not helpers from the start, for each quad of a fragment test.
std::vector<std::uint8_t> quad_coverage(const Test& test, const Seating& seating);

}  // namespace litmus::generators
