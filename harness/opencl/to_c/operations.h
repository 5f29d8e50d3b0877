// The instructions of a function that are not control flow.
#pragma once

#include "harness/opencl/to_c/declarations.h"

namespace litmus::opencl {

// Its statements, which assign its result. Throws Untranslatable.
std::vector<std::string> operation_in_c(const SpirvInstruction& in, const Declarations& names);

}  // namespace litmus::opencl
