// The kinds of word that start a compute launch, for writing them and for reading Mesa's.
#pragma once

#include <cstdint>

namespace litmus::asahi {

// The top three bits of a block's first word, in a control stream.
enum class ComputeBlock : std::uint8_t { launch, link, terminate, barrier };

// The first byte of a word that sets up the shader cores.
enum class UscTag : std::uint8_t {
  shader = 0x0d,
  uniforms = 0x1d,
  preamble = 0x38,
  high_uniforms = 0x3d,
  shared = 0x4d,
  fragment_properties = 0x58,
  no_preamble = 0x88,
  registers = 0x8d,
  samplers = 0x9d,
};

}  // namespace litmus::asahi
