// Shaders take addresses and sizes out of descriptors, so those lie where the hardware has them.
#include <algorithm>

#include "harness/nir/drivers/radv/inputs.h"
#include "harness/nir/lower/descriptor_sets.h"

namespace litmus::nir {
namespace {

using generators::Binding;

constexpr std::uint32_t buffer_bytes = 16;
constexpr std::uint32_t image_bytes = 32;

// radv_CreateDescriptorSetLayout puts last those that are aligned as the set's last binding is.
DescriptorSize descriptor_size(const generators::Dispatch& dispatch, const Binding& binding) {
  const auto bytes_of = [&](const Binding& each) {
    return dispatch.memories[index(each.memory)].is_image() ? image_bytes : buffer_bytes;
  };
  const Binding* last = &binding;
  for (const Binding& each : dispatch.bindings) {
    if (each.set == binding.set && each.number > last->number) last = &each;
  }
  return {bytes_of(binding), bytes_of(binding), bytes_of(binding) == bytes_of(*last)};
}

// The fields are those that ac_nir_lower_resinfo.c reads. A second word of 0 means no image.
void describe_image(generators::Extent extent, Gfx gfx, std::span<std::uint32_t> words) {
  const std::uint32_t width = extent.x - 1;
  words[1] = 1 | (gfx >= Gfx::v10 ? width << 30 : 0);
  words[2] = (gfx >= Gfx::v10 ? width >> 2 : width) | (extent.y - 1) << 14;
}

// An image's first word, which no shader takes apart, is its binding's index.
void describe(Builder& builder, Gfx gfx, std::uint32_t at, std::span<std::uint32_t> words) {
  const Binding& binding = builder.dispatch.bindings[at];
  const generators::Memory& memory = builder.dispatch.memories[index(binding.memory)];
  const auto bytes = static_cast<std::uint32_t>(builder.dispatch.bytes_of(binding));
  words[0] = at;
  if (memory.is_image()) {
    describe_image(memory.image, gfx, words);
    words[4] = (memory.dimensions == 1 ? memory.image.y : memory.image.z) - 1;
    if (gfx <= Gfx::v8) words[5] = words[4] << 13;
  } else if (binding.kind >= Binding::Kind::storage_texel) {
    words[1] = memory.format.bytes() << 16;
    words[2] = gfx == Gfx::v8 ? bytes : bytes / memory.format.bytes();
  } else {
    words[0] = static_cast<std::uint32_t>(builder.address_of(binding));
    words[1] = builder.address_of(binding) >> 32;
    words[2] = bytes;
  }
}

}  // namespace

RadvTable::RadvTable(Builder& builder, Gfx gfx) {
  const generators::Dispatch& dispatch = builder.dispatch;
  const auto reserve = [&](std::size_t bytes) {
    const std::size_t first = words.size();
    // A shader may load a few words past the last that it uses.
    words.resize(first + (bytes + 2 * image_bytes - 1) / image_bytes * image_bytes / 4);
    return static_cast<std::uint32_t>(4 * first);
  };
  const auto size_of = [&](const Binding& binding) { return descriptor_size(dispatch, binding); };
  for (const SetLayout& set : lay_out_sets(dispatch, size_of)) {
    sets.push_back(reserve(set.bytes));
    for (const auto [binding, offset] : set.descriptors) {
      describe(builder, gfx, binding, std::span(words).subspan((sets.back() + offset) / 4));
    }
  }
  push_constants = reserve(4 * dispatch.push_constants.words.size());
  std::ranges::copy(dispatch.push_constants.words, &words[push_constants / 4]);
  generators::write_pointers(
      dispatch.push_constants, &words[push_constants / 4],
      [&](generators::MemoryId memory) { return builder.address_of(memory); });
  const std::array count{dispatch.workgroups.x, dispatch.workgroups.y, dispatch.workgroups.z};
  workgroups = reserve(sizeof(count));
  std::ranges::copy(count, &words[workgroups / 4]);
  address = builder.add_table(words);
}

}  // namespace litmus::nir
