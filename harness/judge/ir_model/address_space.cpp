#include "harness/judge/ir_model/address_space.h"

#include <fmt/core.h>

#include <utility>

#include "litmus/limits.h"

namespace litmus::ir_model {
namespace {

using compiler::Storage;

// The device address of the n'th physical buffer has n + 1 as its high word and 0 as its low word.
// As a base it is folded into one word, whose top byte no variable's index reaches.
constexpr unsigned pointer_low_bits = 24;
constexpr Word pointer_low_mask = (Word{1} << pointer_low_bits) - 1;
constexpr Word wild_pointer = ~Word{0};

constexpr auto physical_reference = ReferenceId{0xFFFF};
constexpr Word uninitialised = 0xDEADBEEF;

}  // namespace

AddressSpace::AddressSpace(const compiler::Shader& shader, const generators::Dispatch& dispatch)
    : shader_(shader), dispatch_(dispatch), uses_(dispatch.memories.size()) {
  for (const generators::Probe& probe : dispatch.probes) uses_[index(probe.memory)] = Use::written;
}

Word AddressSpace::pointer(Word low, Word high) {
  if (low > pointer_low_mask || high == 0 || high >= wild_pointer >> pointer_low_bits) {
    return wild_pointer;
  }
  return high << pointer_low_bits | low;
}

std::optional<Storage> AddressSpace::storage_of(Word base) const {
  if (base >= shader_.variables.size()) return std::nullopt;
  return shader_.variables[base].storage;
}

std::optional<Word> AddressSpace::push_constant(Word offset) const {
  if (offset % 4 != 0 || offset / 8 >= dispatch_.addresses.size()) return std::nullopt;
  return offset % 8 == 0 ? 0 : offset / 8 + 1;
}

const generators::Memory* AddressSpace::memory_of(const compiler::Variable& variable) const {
  if (variable.binding >= dispatch_.bindings.size()) return nullptr;
  return &dispatch_.memories[index(dispatch_.bindings[variable.binding])];
}

std::optional<Place> AddressSpace::find_physical(Word base, Word offset) const {
  const Word buffer = (base >> pointer_low_bits) - 1;
  const Word byte = (base & pointer_low_mask) + offset;
  if (buffer >= dispatch_.addresses.size() || byte % 4 != 0) return std::nullopt;
  const auto memory = static_cast<Word>(dispatch_.addresses[buffer]);
  if (byte / 4 >= dispatch_.memories[memory].words.size()) return std::nullopt;
  return Place{{memory, byte / 4}, StorageClass::buffer, physical_reference};
}

std::optional<Place> AddressSpace::find(Word base, Word offset, Word workgroup) const {
  if (base >= shader_.variables.size()) return find_physical(base, offset);
  const compiler::Variable& variable = shader_.variables[base];
  if (variable.storage == Storage::shared) {
    if (offset % 4 != 0 || offset >= variable.bytes) return std::nullopt;
    const Word region = dispatch_.memories.size() + workgroup * shader_.variables.size() + base;
    return Place{{region, offset / 4}, StorageClass::workgroup};
  }

  const generators::Memory* memory = memory_of(variable);
  if (memory == nullptr) return std::nullopt;
  const bool is_image = variable.storage == Storage::image;
  const Word x = offset & 0xFFFF;
  const Word y = offset >> 16;
  const Word word = is_image ? y * memory->image_width + x : offset / 4;
  const bool is_on_grid = is_image ? x < memory->image_width : offset % 4 == 0;
  if (!is_on_grid || word >= memory->words.size()) return std::nullopt;
  // The reference is the descriptor. Variables that share one may be taken not to overlap, and so
  // are references of their own, unless they say that they alias.
  return Place{{static_cast<Word>(dispatch_.bindings[variable.binding]), word},
               is_image ? StorageClass::image : StorageClass::buffer,
               static_cast<ReferenceId>(variable.aliased ? variable.binding
                                                         : dispatch_.bindings.size() + base)};
}

Word AddressSpace::bytes_of(Word base) const {
  const generators::Memory* memory =
      storage_of(base) == Storage::buffer ? memory_of(shader_.variables[base]) : nullptr;
  return memory == nullptr ? 0 : memory->words.size() * 4;
}

std::optional<Word> AddressSpace::read_if_constant(const Cell& cell) {
  if (cell.region >= uses_.size() || uses_[cell.region] == Use::written) return std::nullopt;
  uses_[cell.region] = Use::taken_as_constant;
  return dispatch_.memories[cell.region].words[cell.word];
}

void AddressSpace::note_write(const Cell& cell) {
  if (cell.region >= uses_.size()) return;
  if (std::exchange(uses_[cell.region], Use::written) == Use::taken_as_constant) {
    was_misjudged_ = true;
  }
}

bool AddressSpace::take_misjudgement() { return std::exchange(was_misjudged_, false); }

LocationId AddressSpace::location_of(const Cell& cell) {
  const auto [entry, is_new] =
      locations_.try_emplace(cell, static_cast<LocationId>(locations_.size()));
  if (is_new) {
    if (locations_.size() > limits::instructions) {
      throw LimitExceeded(fmt::format("the shader uses more than {} words", limits::instructions));
    }
    const bool is_bound = cell.region < dispatch_.memories.size();
    initial_values_.push_back(is_bound ? dispatch_.memories[cell.region].words[cell.word]
                                       : uninitialised);
  }
  return entry->second;
}

}  // namespace litmus::ir_model
