// Reads a compute command's control stream as the GPU would.
#pragma once

#include <vector>

#include "compiler/agx/launch.h"
#include "harness/compile/mesa/gpu_memory.h"

namespace litmus::mesa {

struct ComputeCommand {
  agx::Address stream = 0;
  agx::Address code_base = 0;  // of the 32-bit addresses of programs and USC words
  bool is_g14x = false;        // an M2 with more than one cluster, whose launch blocks are longer
};

// Each with its programs, uniforms and grid, and no memory yet. Throws std::runtime_error on
// whatever a Launch cannot express.
std::vector<agx::Launch> read_launches(GpuMemory& memory, const ComputeCommand& command);

}  // namespace litmus::mesa
