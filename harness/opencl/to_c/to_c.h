// What a tool has made of a kernel, as OpenCL C for a device that takes no SPIR-V.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "litmus/finding.h"

namespace litmus::opencl {

// A statement for each instruction of a valid module, and a `goto` for each branch. It knows
// integers, arrays and pointers. Anything else is unsupported, by name.
Result<std::string> to_opencl_c(std::span<const std::uint32_t> spirv);

}  // namespace litmus::opencl
