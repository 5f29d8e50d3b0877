// A shader with all that is needed to run it once and to read the outcome. It holds nothing of
// the test, so a compiler that is given one cannot learn what is expected.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "litmus/test.h"

namespace litmus::generators {

struct Extent {
  constexpr Extent(std::uint32_t width = 1, std::uint32_t height = 1, std::uint32_t depth = 1)
      : x(width), y(height), z(depth) {}

  constexpr std::uint64_t count() const { return std::uint64_t{x} * y * z; }
  bool operator==(const Extent&) const = default;

  std::uint32_t x;
  std::uint32_t y;
  std::uint32_t z;
};

struct TexelFormat {
  enum class Kind : std::uint8_t { uint, sint, sfloat, unorm, snorm };

  Kind kind = Kind::uint;
  std::uint8_t bits = 32;  // of each component
  std::uint8_t components = 1;

  std::uint32_t bytes() const { return bits / 8 * components; }
  bool operator==(const TexelFormat&) const = default;
};

enum class MemoryId : std::uint32_t {};  // indexes Dispatch::memories

// Two words that are given the device address of a buffer, plus an offset.
struct Pointer {
  std::uint32_t word = 0;
  MemoryId target{};
  std::uint64_t offset = 0;
};

// A buffer, or an image with its texels row by row and then layer by layer.
struct Memory {
  std::vector<std::uint32_t> words;
  Extent image = 0;  // 0 for a buffer. The layers of an array lie along the next axis
  std::uint8_t dimensions = 2;
  bool is_arrayed = false;
  TexelFormat format;  // also of a texel buffer
  std::vector<Pointer> pointers;
  bool host_visible = false;  // or else device-local

  bool is_image() const { return image.x != 0; }
};

// One descriptor, or a kernel's argument. Aliases are two bindings of one memory.
struct Binding {
  enum class Kind : std::uint8_t { storage, uniform, storage_texel, uniform_texel };

  MemoryId memory{};
  std::uint32_t number = 0;
  std::uint32_t set = 0;
  std::uint32_t element = 0;  // of an array of descriptors
  Kind kind = Kind::storage;  // an image is always a storage image
  std::uint64_t offset = 0;
  std::uint64_t range = 0;  // in bytes; 0 for all from the offset on
};

struct Probe {
  MemoryId memory{};
  std::uint32_t word = 0;
  ValueType type = ValueType::u32;  // of the value that begins at this word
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
  std::string entry_point;  // the first, if it is empty

  // A fragment shader has `workgroups.x` quads of 4 pixels, side by side in a frame two pixels
  // high: lane l of quad q is at (2q + l % 2, l / 2). A vertex shader has that many vertices.
  Extent workgroups;
  Extent workgroup_size;
  std::uint32_t workgroup_memory_bytes = 0;  // at least
  std::uint32_t subgroup_size = 0;           // that it must have; 0 for the target's own
  std::vector<std::uint8_t> quad_coverage;   // bit l is clear when lane l begins as a helper
  bool sample_shading = false;

  std::vector<Memory> memories;
  std::vector<Binding> bindings;
  Memory push_constants;

  // Where the final value of each observed variable is when the dispatch has ended.
  std::vector<Probe> probes;

  // The first element's, or null.
  const Binding* find_binding(std::uint32_t set, std::uint32_t number) const {
    for (const Binding& each : bindings) {
      if (each.set == set && each.number == number && each.element == 0) return &each;
    }
    return nullptr;
  }
  std::uint64_t bytes_of(const Binding& binding) const {
    if (binding.range != 0) return binding.range;
    return memories.at(index(binding.memory)).words.size() * sizeof(std::uint32_t) - binding.offset;
  }
};

// Fills in the memory's pointers among `words`, which are a copy of its own.
void write_pointers(const Memory& memory, std::uint32_t* words, const auto& address_of) {
  for (const Pointer& pointer : memory.pointers) {
    const std::uint64_t address = address_of(pointer.target) + pointer.offset;
    words[pointer.word] = static_cast<std::uint32_t>(address);
    words[pointer.word + 1] = static_cast<std::uint32_t>(address >> 32);
  }
}

}  // namespace litmus::generators
