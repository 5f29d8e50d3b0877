// What NIR's text leaves out, and the SPIR-V that it was made from still tells.
#pragma once

#include <bitset>
#include <cstdint>
#include <set>
#include <span>
#include <spirv/unified1/spirv.hpp11>

#include "litmus/semantics.h"

namespace litmus::nir {

// All that the module's functions may read. A driver may find that some of it is dead.
struct ModuleReads {
  std::set<std::uint32_t> sets;
  std::set<std::uint32_t> push_words;   // at constant offsets
  bool indexes_push_constants = false;  // or reads less than a word of them
  std::bitset<3> workgroup_id;
  std::bitset<3> local_id;
  bool subgroup_count = false;
};

// Mesa trims a load of a vector to the components from the first that is used to the last. One
// whose start has moved is not yet at a constant offset when RADV chooses its arguments.
enum class Reads : std::uint8_t { all, with_an_effect, trimmed };

// The module must be valid.
ModuleReads find_reads(std::span<const std::uint32_t> module, Reads which = Reads::all);
std::size_t count_updates(std::span<const std::uint32_t> module);  // atomic read-modify-writes
bool is_glsl450(std::span<const std::uint32_t> module);
bool has_any_capability(std::span<const std::uint32_t> module,
                        std::initializer_list<spv::Capability> capabilities);
// Whether it may have one whose execution scope is no wider than this.
bool has_control_barrier(std::span<const std::uint32_t> module, Scope widest);

}  // namespace litmus::nir
