#pragma once

#include <cstdint>
#include <vector>

#include "litmus/test.h"

namespace litmus::generators {

inline constexpr std::uint32_t quad_lanes = 4;

struct Invocation {
  std::uint32_t workgroup = 0;
  std::uint32_t subgroup = 0;
  std::uint32_t lane = 0;
};

// The invocation that runs each thread: the test's placements, numbered without gaps. A stage
// without workgroups counts as having one.
struct ThreadMap {
  explicit ThreadMap(const Test& test);

  std::vector<Invocation> invocations;  // by ThreadId
  std::uint32_t workgroups = 1;
  std::uint32_t subgroups = 1;  // in the workgroup that has most
  std::uint32_t lanes = 1;      // in the subgroup that has most
};

}  // namespace litmus::generators
