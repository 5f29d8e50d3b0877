// What RusticlCompiler and its workers say to each other.
#pragma once

#include <array>
#include <cstdint>

#include "harness/compile/mesa/capture.h"
#include "harness/opencl/device_info.h"

namespace litmus::rusticl {

// A worker's arguments are Rusticl's library and one of these, which stand in Libclc's order.
inline constexpr std::array<const char*, 2> libclc_names{"whole", "empty"};

enum class Request : std::uint8_t {
  describe,  // answered by a vector of opencl::DeviceInfo
  // These are followed by a Dispatch.
  compile,   // answered by an empty string and a harness::Executable, or by why it must be skipped
  pass_log,  // answered by what the driver printed
};

}  // namespace litmus::rusticl
