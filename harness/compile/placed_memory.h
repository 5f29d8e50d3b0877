#pragma once

#include <cstring>
#include <optional>

#include "compiler/agx/image.h"
#include "compiler/agx/launch.h"
#include "generators/shader/dispatch.h"

namespace litmus::harness {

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
