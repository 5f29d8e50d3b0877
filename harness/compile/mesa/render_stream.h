// Reads a render command's stream as the GPU would, for what each draw has the shader cores run on
// its fragments. The vertex program is passed over, so which pixels a draw covers is not known
// here.
#pragma once

#include <optional>
#include <vector>

#include "compiler/agx/launch.h"
#include "harness/compile/mesa/gpu_memory.h"

namespace litmus::mesa {

struct RenderCommand {
  agx::Address stream = 0;
  agx::Address code_base = 0;  // of the 32-bit addresses of programs and USC words
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::uint32_t samples = 1;
};

// What a coefficient register interpolates.
enum class Varying : std::uint8_t { unbound, depth, inverse_w };

struct Draw {
  std::uint32_t triangles = 0;
  // With its programs and uniforms, and no quads or memory yet. None if no fragment is shaded.
  std::optional<agx::Launch> fragments;
  std::vector<Varying> varyings;
};

// Throws std::runtime_error, with the word's offset, on one that is unknown or that could keep a
// covered pixel from being shaded once.
std::vector<Draw> read_draws(GpuMemory& memory, const RenderCommand& command);

}  // namespace litmus::mesa
