// What MesaCompiler and its workers say to each other.
#pragma once

#include <cstdint>

#include "harness/compile/compiler.h"
#include "harness/vulkan/members.h"

namespace litmus::mesa {

// `describe` is answered by a vulkan::DeviceInfo. `compile` is followed by a Dispatch, and answered
// by `true`, a harness::Executable and the nanoseconds spent in the driver, or by `false` if the
// code needs scratch memory.
enum class Request : std::uint8_t { describe, compile };

}  // namespace litmus::mesa

namespace litmus::process {

template <>
struct Members<agx::Region> {
  static auto of(auto& region) {
    auto& [base, bytes] = region;
    return std::tie(base, bytes);
  }
};

template <>
struct Members<agx::Launch> {
  static auto of(auto& launch) {
    auto& [main, preamble, uniforms, threadgroups, threadgroup_size, threadgroup_memory_bytes,
           quad_coverage, sample_shading, varyings, memory, soft_faults] = launch;
    return std::tie(main, preamble, uniforms, threadgroups, threadgroup_size,
                    threadgroup_memory_bytes, quad_coverage, sample_shading, varyings, memory,
                    soft_faults);
  }
};

template <>
struct Members<harness::Executable> {
  static auto of(auto& compiled) {
    auto& [launch, probes, places] = compiled;
    return std::tie(launch, probes, places);
  }
};

}  // namespace litmus::process
