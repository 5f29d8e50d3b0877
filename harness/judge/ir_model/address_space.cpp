#include "harness/judge/ir_model/address_space.h"

#include <bit>

namespace litmus::ir_model {
namespace {

using compiler::Storage;

// The device address of the n'th physical buffer has n + 1 as its high word and 0 as its low word.
// As a base it is folded into one word, whose top byte no variable's index reaches.
constexpr unsigned low_bits = 24;
constexpr Word low_mask = (Word{1} << low_bits) - 1;
constexpr Value nowhere = -1;

constexpr auto physical_reference = ReferenceId{0xFFFF};
constexpr auto uninitialised = static_cast<Value>(0xDEADBEEF);

}  // namespace

const model::Function AddressSpace::pointer{[](std::uint8_t, Value low, Value high, Value) {
  const bool fits = static_cast<Word>(low) <= low_mask && high > 0 && high < 0x7F;
  return fits ? high << low_bits | low : nowhere;
}};
const model::Function AddressSpace::buffer{
    [](std::uint8_t, Value base, Value, Value) { return base >> low_bits; }};
const model::Function AddressSpace::within_buffer{
    [](std::uint8_t, Value base, Value offset, Value) {
      return static_cast<Value>((base & low_mask) + offset);
    }};
const model::Function AddressSpace::word_index{[](std::uint8_t, Value offset, Value width, Value) {
  const auto bits = static_cast<Word>(offset);
  if (width == 0) return static_cast<Value>(std::rotr(bits, 2));
  const Word x = bits & 0xFFFF;
  return x < static_cast<Word>(width) ? static_cast<Value>((bits >> 16) * width + x) : nowhere;
}};

AddressSpace::AddressSpace(const compiler::Shader& shader, const generators::Dispatch& dispatch) {
  for (const generators::Memory& memory : dispatch.memories) {
    memories_.push_back(allocate(memory.words));
    memories_.back().image_width = memory.image.x;
    if (memory.is_image()) memories_.back().storage = StorageClass::image;
  }
  std::vector<Word> addresses;
  for (const generators::Pointer& address : dispatch.push_constants.pointers) {
    physical_buffers_.push_back(memories_[index(address.target)]);
    physical_buffers_.back().reference = physical_reference;
    addresses.insert(addresses.end(), {0, static_cast<Word>(physical_buffers_.size())});
  }
  const Region push_constants = allocate(addresses);

  for (const compiler::Variable& variable : shader.variables) {
    Region& region = variables_.emplace_back();
    if (variable.storage == Storage::push_constants) {
      region = push_constants;
    } else if (variable.storage == Storage::shared) {
      region = {.first = static_cast<LocationId>(initial_values_.size() + workgroup_words_),
                .words = variable.bytes / 4,
                .storage = StorageClass::workgroup};
      workgroup_words_ += region.words;
    } else if (variable.storage != Storage::local && variable.binding < dispatch.bindings.size()) {
      region = memories_[index(dispatch.bindings[variable.binding].memory)];
      // The reference is the descriptor. Variables that share one may be taken not to overlap, and
      // so are references of their own, unless they say that they alias.
      region.reference = static_cast<ReferenceId>(
          variable.aliased ? variable.binding : dispatch.bindings.size() + variables_.size());
    }
  }
  initial_values_.insert(initial_values_.end(),
                         std::size_t{workgroup_words_} * dispatch.workgroups.x, uninitialised);
}

Region AddressSpace::allocate(const std::vector<Word>& words) {
  const Region region{static_cast<LocationId>(initial_values_.size()),
                      static_cast<Word>(words.size())};
  initial_values_.insert(initial_values_.end(), words.begin(), words.end());
  return region;
}

LocationId AddressSpace::location_of(const generators::Probe& probe) const {
  return static_cast<LocationId>(index(memories_[index(probe.memory)].first) + probe.word);
}

}  // namespace litmus::ir_model
