// What RusticlCompiler and its workers say to each other.
#pragma once

#include <array>

#include "harness/compile/mesa/capture.h"
#include "harness/opencl/device_info.h"

namespace litmus::rusticl {

// A worker's arguments are Rusticl's library and one of these, which stand in Libclc's order.
inline constexpr std::array<const char*, 2> libclc_names{"whole", "empty"};

// `describe` is answered by a vector of opencl::DeviceInfo. `compile` is followed by a Dispatch,
// and answered by an empty string and a harness::Executable, or by why the kernel must be skipped.
using mesa::Request;

}  // namespace litmus::rusticl
