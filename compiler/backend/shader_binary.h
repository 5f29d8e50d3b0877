// What the compiler hands to a driver.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "compiler/ir/ir.h"

namespace litmus::compiler {

// Something that the driver must put in the uniform registers.
struct Uniform {
  enum class Kind : std::uint8_t {
    // 64 bits
    descriptors,     // the address of the image descriptors of set `index`
    binding,         // the address of the buffer, or of the image's texels, at binding `index`
    push_constants,  // the address of a copy of them
    // 32 bits
    push_constant,  // word `index`
    buffer_size,    // in bytes, at binding `index`
    tile_shift,     // log2 of a tile's side, at binding `index`
    tiles_per_row,
    workgroups,  // along axis `index`
  };

  Kind kind = Kind::binding;
  Word index = 0;
  Word first_half = 0;

  bool is_address() const { return kind < Kind::push_constant; }
};

// Each binding has this much room among the descriptors: one for reading, then one for writing.
inline constexpr Word descriptor_pair_bytes = 48;

struct Interface {
  ShaderStage stage = ShaderStage::compute;
  std::array<Word, 3> workgroup_size{1, 1, 1};
  bool sample_shading = false;
  Word shared_bytes = 0;
  std::vector<Uniform> uniforms;
};

struct ShaderBinary {
  Interface interface;
  std::vector<std::uint8_t> code;
};

}  // namespace litmus::compiler
