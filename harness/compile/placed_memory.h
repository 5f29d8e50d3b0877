#pragma once

#include <cstring>
#include <optional>

#include "compiler/agx/image.h"
#include "compiler/agx/launch.h"
#include "generators/shader/dispatch.h"

namespace litmus::harness {

// What of the dispatch's memory the interpreter has no layout for, if anything.
inline std::optional<std::string> unplaceable(const generators::Dispatch& dispatch) {
  using Kind = generators::TexelFormat::Kind;
  for (const generators::Memory& memory : dispatch.memories) {
    if (memory.host_visible) return "the interpreter has no host-visible memory";
  }
  for (const generators::Binding& binding : dispatch.bindings) {
    if (binding.kind >= generators::Binding::Kind::storage_texel) {
      return "the interpreter has no texel buffers";
    }
    const generators::Memory& memory = dispatch.memories.at(index(binding.memory));
    const auto [kind, bits, components] = memory.format;
    if (memory.is_image() && (memory.dimensions != 2 || memory.is_arrayed || memory.image.z != 1 ||
                              kind > Kind::sint || bits != 32 || components != 1)) {
      return "the interpreter has only 2D images of the formats R32_UINT and R32_SINT";
    }
  }
  return std::nullopt;
}

// One of a dispatch's memories in the GPU's address space.
struct PlacedMemory {
  const generators::Memory& contents;
  agx::Address base = 0;
  std::optional<agx::Image> image;  // its layout, if it is one

  agx::Address address_of(std::uint32_t word) const {
    if (image) return image->texel_address(word % image->width, word / image->width);
    return base + agx::Address{word} * sizeof word;
  }

  agx::Region region(const auto& base_of) const {
    std::vector<std::uint32_t> words = contents.words;
    write_pointers(contents, words.data(), base_of);
    agx::Region filled{base,
                       std::vector<std::uint8_t>(image ? image->size_bytes() : 4 * words.size())};
    for (std::uint32_t i = 0; i < words.size(); ++i) {
      if (words[i] != 0) std::memcpy(&filled.bytes.at(address_of(i) - base), &words[i], 4);
    }
    return filled;
  }
};

}  // namespace litmus::harness
