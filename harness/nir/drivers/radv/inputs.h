// What RADV hands a shader: its arguments, and the descriptor sets that they point to.
#pragma once

#include <map>
#include <optional>

#include "harness/nir/lower/builder.h"
#include "harness/nir/lower/module_reads.h"

namespace litmus::nir {

// The generations of AMD's chips, as Mesa's `amd_gfx_level` counts them.
enum class Gfx : std::uint8_t { v6, v7, v8, v9, v10, v10_3, v11, v12 };

// The memory that RADV's 32-bit pointers reach. They are offsets into this table.
struct RadvTable {
  RadvTable(Builder& builder, Gfx gfx);

  std::uint64_t address = 0;
  std::vector<std::uint32_t> sets;
  std::uint32_t push_constants = 0;
  std::uint32_t workgroups = 0;  // their count along each axis
  std::vector<std::uint32_t> words;
};

// What the text shows of one argument.
struct Sighting {
  std::uint8_t components = 1;
  bool is_bounded = false;
  bool is_pointer = false;
  std::optional<std::uint64_t> lowest_offset;  // of the constant ones that are loaded through it
  unsigned uses = 0;
  unsigned uses_as_wave_index = 0;
  unsigned uses_as_wave_count = 0;
};

// By position.
struct Sightings {
  std::map<std::uint32_t, Sighting> scalars;
  std::map<std::uint32_t, std::uint32_t> vectors;  // each one's greatest value
};

Sightings sight_arguments(const Function& function);

// The text gives an argument's position alone, and RADV declares only those that the shader needs.
// So what each is must be worked out, and where there is a doubt the shader is refused.
class RadvArguments {
 public:
  RadvArguments(Builder& builder, Gfx gfx, const RadvTable& table);

  Registers scalar(std::uint32_t position);
  Register vector(std::uint32_t position);

 private:
  enum class Kind : std::uint8_t { word, workgroups, workgroup_id, wave_id };
  struct Scalar {
    Kind kind = Kind::word;
    std::uint32_t value = 0;  // the word, or the axis
  };

  // Each is false where there is a doubt. What has been placed is taken out of `rest`.
  bool place_local_id(const Sightings& seen, const ModuleReads& reads);
  bool place_last(Sightings& rest, const ModuleReads& reads);
  bool place_first(Sightings& rest, const ModuleReads& reads);

  Builder& builder_;
  Gfx gfx_;
  const RadvTable& table_;
  std::map<std::uint32_t, Scalar> scalars_;
  std::uint32_t local_id_ = 0;  // the position of its x
  std::uint32_t user_arguments_ = 1;
  bool leaves_words_over_ = false;  // of the push constants, which only the pointer reaches
};

}  // namespace litmus::nir
