#include "harness/compile/mesa/usc_words.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "compiler/agx/instruction.h"
#include "harness/asahi/words.h"
#include "harness/compile/mesa/cursor.h"

namespace litmus::mesa {
namespace {

using agx::Address;
using asahi::UscTag;

constexpr int most_usc_words = 64;

// In a field that counts, zero stands for the first value that does not fit.
std::uint32_t count_in(std::uint64_t word, unsigned first, unsigned count) {
  const std::uint64_t value = bits(word, first, count);
  return value != 0 ? value : 1U << count;
}

// Nothing records a program's length, but its last `stop` is followed by `trap` as padding.
std::vector<std::uint8_t> read_program(GpuMemory& memory, Address start) {
  constexpr std::array<std::uint8_t, 6> stop_and_traps{0x88, 0, 0x08, 0, 0x08, 0};
  const std::span<const std::uint8_t> code = memory.from(start);
  const auto stop =
      std::search(code.begin(), code.end(), stop_and_traps.begin(), stop_and_traps.end());
  if (stop == code.end()) refuse(fmt::format("the program at {:#x} has no end", start));
  return {code.begin(), stop + 2};
}

void read_uniforms(GpuMemory& memory, std::uint64_t word, std::size_t bank, agx::Launch& launch) {
  const std::size_t first = bank + bits(word, 8, 8);
  const std::size_t count = count_in(word, 20, 6);
  if (first + count > agx::uniform_halves) refuse("a range of uniforms runs past the last");
  launch.uniforms.resize(std::max(launch.uniforms.size(), first + count));
  Cursor(memory, bits(word, 26, 38) << 2, "the uniforms")
      .take_into(&launch.uniforms[first], count * sizeof(std::uint16_t));
}

// Returns false after the word about the preamble, which is always the last.
bool read_usc_word(GpuMemory& memory, Address code_base, Cursor& words, agx::Launch& launch) {
  switch (static_cast<UscTag>(words.peek(1))) {
    case UscTag::uniforms: read_uniforms(memory, words.take(8), 0, launch); return true;
    case UscTag::high_uniforms:
      read_uniforms(memory, words.take(8), agx::uniform_halves / 2, launch);
      return true;
    case UscTag::samplers: words.skip(8); return true;  // a storage image is never filtered
    case UscTag::shared:
      if (const auto word = words.take(4); bits(word, 8) != 0) {
        launch.threadgroup_memory_bytes = 256 * count_in(word, 24, 8);
      }
      return true;
    case UscTag::shader:
      launch.main = read_program(memory, code_base + bits(words.take(6), 16, 32));
      return true;
    case UscTag::registers:
      if (bits(words.take(4), 18, 4) != 0) throw NeedsScratch();
      return true;
    case UscTag::fragment_properties:
      if (bits(words.peek(4), 10, 2) != 0)
        words.refuse_word("a discard of every pixel in USC word");
      words.skip(4);
      return true;
    case UscTag::preamble:
      launch.preamble = read_program(memory, code_base + bits(words.take(8), 32, 32));
      return false;
    case UscTag::no_preamble: return false;
  }
  words.refuse_word("unknown USC word", 1);
}

}  // namespace

agx::Launch read_usc_words(GpuMemory& memory, Address code_base, std::uint32_t pipeline) {
  agx::Launch launch;
  Cursor words(memory, code_base + (pipeline & ~field(0, 6)), "the USC words");
  for (int i = 0; read_usc_word(memory, code_base, words, launch); ++i) {
    if (i == most_usc_words) refuse("the USC words do not end");
  }
  if (launch.main.empty()) refuse("the USC words name no program");
  return launch;
}

}  // namespace litmus::mesa
