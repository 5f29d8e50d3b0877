// A shader with all that is needed to run it once and to read the outcome. It holds nothing of
// the test, so a compiler that is given one cannot learn what is expected.
#pragma once

#include <cstdint>
#include <vector>

#include "litmus/test.h"

namespace litmus::generators {

// A buffer, or a 2D image of 32-bit unsigned texels, row by row.
struct Memory {
  std::vector<std::uint32_t> words;
  std::uint32_t image_width = 0;  // 0 for a buffer

  bool is_image() const { return image_width != 0; }
};

enum class MemoryId : std::uint32_t {};  // indexes Dispatch::memories

struct Probe {
  MemoryId memory{};
  std::uint32_t word = 0;
};

// One word of each of many instances of a test: instance i's is `i * pitch` words after the first.
struct Column {
  Probe first;
  std::uint32_t pitch = 0;
};

struct Dispatch {
  ShaderStage stage = ShaderStage::compute;
  MemoryModel memory_model = MemoryModel::vulkan;
  std::vector<std::uint32_t> spirv;

  // Along x. A fragment shader has `workgroups` quads of 4 pixels, side by side in a frame two
  // pixels high: lane l of quad q is at (2q + l % 2, l / 2).
  std::uint32_t workgroups = 1;
  std::uint32_t workgroup_size = 1;
  std::vector<std::uint8_t> quad_coverage;  // bit l is clear when lane l begins as a helper
  bool sample_shading = false;

  std::vector<Memory> memories;
  // Binding i of descriptor set 0, a storage buffer or a storage image; a kernel's argument i.
  // Aliases are two bindings of one memory.
  std::vector<MemoryId> bindings;
  // The push constants: the 64-bit device address of each of these buffers.
  std::vector<MemoryId> addresses;

  // Where the final value of each observed variable is when the dispatch has ended.
  std::vector<Probe> probes;
};

}  // namespace litmus::generators
