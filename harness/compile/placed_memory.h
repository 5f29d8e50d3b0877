#pragma once

#include <optional>

#include "compiler/agx/image.h"
#include "compiler/agx/launch.h"
#include "generators/shader/dispatch.h"

namespace litmus::harness {

// What of the dispatch's memory a Launch has no layout for, if anything, as a sentence.
inline std::optional<std::string> unplaceable(
    const generators::Dispatch& dispatch,
    const std::string& subject_and_verb = "the interpreter has") {
  using Kind = generators::TexelFormat::Kind;
  for (const generators::Memory& memory : dispatch.memories) {
    if (memory.host_visible) return subject_and_verb + " no host-visible memory";
  }
  for (const generators::Binding& binding : dispatch.bindings) {
    if (binding.kind >= generators::Binding::Kind::storage_texel) {
      return subject_and_verb + " no texel buffers";
    }
    const generators::Memory& memory = dispatch.memories.at(index(binding.memory));
    const auto [kind, bits, components] = memory.format;
    if (memory.is_image() && (memory.dimensions != 2 || memory.is_arrayed || memory.image.z != 1 ||
                              kind > Kind::sint || bits != 32 || components != 1)) {
      return subject_and_verb + " only 2D images of the formats R32_UINT and R32_SINT";
    }
  }
  return std::nullopt;
}

// A memory's first contents, laid out at its place.
inline agx::Region region_of(const generators::Memory& contents, const agx::Placement& place,
                             const auto& base_of) {
  std::vector<std::uint32_t> words = contents.words;
  write_pointers(contents, words.data(), base_of);
  agx::Region filled{place.base, std::vector<std::uint8_t>(place.size_bytes(words.size()))};
  place.write(words, filled.bytes);
  return filled;
}

}  // namespace litmus::harness
