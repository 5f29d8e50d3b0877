// All that the GPU is given for one dispatch.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace litmus::agx {

using Address = std::uint64_t;

// Mapped device memory. An access outside every region is stray.
struct Region {
  Address base = 0;
  std::vector<std::uint8_t> bytes;
};

struct Launch {
  std::vector<std::uint8_t> main;
  std::vector<std::uint8_t> preamble;  // runs once first, to fill uniforms; may be empty

  std::vector<std::uint16_t> uniforms;  // from u0l

  std::array<std::uint32_t, 3> threadgroups{1, 1, 1};
  std::array<std::uint32_t, 3> threadgroup_size{1, 1, 1};
  std::uint32_t threadgroup_memory_bytes = 0;

  // Not empty for a fragment shader: each quad is a threadgroup of 4 lanes, with lane l of quad q
  // at pixel (2q + l % 2, l / 2). Bit l is clear when lane l begins as a helper.
  std::vector<std::uint8_t> quad_coverage;
  bool sample_shading = false;
  std::vector<float> varyings;  // by coefficient register; each is the same at every pixel

  std::vector<Region> memory;
  bool soft_faults = false;  // a stray `load` gives 0, so the code may speculate one
};

}  // namespace litmus::agx
