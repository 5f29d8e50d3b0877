// The memory of a captured launch: only what it can reach, so that any other address is stray.
#pragma once

#include <span>

#include "generators/shader/dispatch.h"
#include "harness/compile/compiler.h"
#include "harness/compile/mesa/gpu_memory.h"
#include "harness/vulkan/pipeline.h"

namespace litmus::mesa {

// Adds the driver's tables, and the dispatch's memories, each at its placement. The shim runs no
// copy, so their contents come from the dispatch and not from `memory`.
harness::Executable with_memory(agx::Launch launch, GpuMemory& memory,
                                const generators::Dispatch& dispatch,
                                std::span<const std::uint64_t> addresses);

}  // namespace litmus::mesa
