// The words that set up the shader cores (USC words), for a compute launch and a draw alike.
#pragma once

#include <stdexcept>

#include "compiler/agx/launch.h"
#include "harness/compile/mesa/gpu_memory.h"

namespace litmus::mesa {

// A correct driver submitted it, and the interpreter has nothing to run it with.
struct NeedsScratch : std::runtime_error {
  NeedsScratch()
      : std::runtime_error("Mesa's code needs scratch memory, which the interpreter lacks") {}
};

// A launch with its programs, uniforms and size of threadgroup memory. `pipeline` is the word of a
// stream that points to them, from `code_base`.
agx::Launch read_usc_words(GpuMemory& memory, agx::Address code_base, std::uint32_t pipeline);

}  // namespace litmus::mesa
