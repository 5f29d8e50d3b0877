// What clspv's reflection asks of the host that launches an OpenCL kernel.
#pragma once

#include <map>

#include "harness/script/module/spirv_module.h"

namespace litmus::script {

// The words of the push constants that describe the launch, by their offsets.
std::map<std::uint64_t, std::uint32_t> clspv_push_constants(const SpirvModule& module,
                                                            const Run& run);

// Puts those in the script's buffers, and also the kernel's constant data.
void apply_clspv_reflection(Script& script, const SpirvModule& module);

}  // namespace litmus::script
