// Reads a compute command as the GPU would: the control stream, then the words that set up the
// shader cores (USC words).
#pragma once

#include <stdexcept>
#include <vector>

#include "compiler/agx/launch.h"
#include "harness/compile/mesa/gpu_memory.h"

namespace litmus::mesa {

struct ComputeCommand {
  agx::Address stream = 0;
  agx::Address code_base = 0;  // of the 32-bit addresses of programs and USC words
};

// A correct driver submitted it, and the interpreter has nothing to run it with.
struct NeedsScratch : std::runtime_error {
  NeedsScratch()
      : std::runtime_error("Mesa's code needs scratch memory, which the interpreter lacks") {}
};

// Each with its programs, uniforms and grid, and no memory yet. Throws std::runtime_error on
// whatever a Launch cannot express.
std::vector<agx::Launch> read_launches(GpuMemory& memory, const ComputeCommand& command);

}  // namespace litmus::mesa
