#include "harness/compile/mesa/launch_memory.h"

#include <algorithm>
#include <cstring>
#include <map>

#include "compiler/agx/image.h"

namespace litmus::mesa {
namespace {

using agx::Address;
using agx::Region;

// The sizes of the root table and of a descriptor are the driver's own affair. These are twice
// what Mesa 26.1 needs.
constexpr std::size_t least_table_bytes = 4096;
constexpr std::size_t descriptor_bytes = 96;

// The root table and the descriptor sets are found by their addresses, which are in the uniforms.
std::vector<Region> driver_tables(const agx::Launch& launch, GpuMemory& memory,
                                  std::size_t table_bytes) {
  constexpr std::size_t address_halves = sizeof(Address) / sizeof(std::uint16_t);
  std::map<Address, std::span<const std::uint8_t>> windows;
  for (std::size_t half = 0; half + address_halves <= launch.uniforms.size();
       half += address_halves) {
    Address address = 0;
    std::memcpy(&address, &launch.uniforms[half], sizeof address);
    const std::span<const std::uint8_t> bytes = memory.from(address);
    if (!bytes.empty()) windows[address] = bytes.first(std::min(bytes.size(), table_bytes));
  }

  std::vector<Region> tables;
  for (const auto& [address, bytes] : windows) {
    if (tables.empty() || address > tables.back().base + tables.back().bytes.size()) {
      tables.push_back({.base = address});
    }
    std::vector<std::uint8_t>& table = tables.back().bytes;
    const std::size_t overlap = std::min(tables.back().base + table.size() - address, bytes.size());
    table.insert(table.end(), bytes.begin() + overlap, bytes.end());
  }
  return tables;
}

// The layout is the one in the hardware's descriptor, wherever in its tables the driver keeps that.
// Older descriptors may lie beside it, so the whole shape must match.
agx::Image find_image(std::span<const Region> tables, const agx::Image& wanted) {
  agx::Descriptor descriptor;
  for (const Region& table : tables) {
    for (std::size_t at = 0; at + descriptor.size() <= table.bytes.size(); at += sizeof(Address)) {
      std::memcpy(descriptor.data(), &table.bytes[at], descriptor.size());
      const auto image = agx::read_texture_descriptor(descriptor);
      if (image && image->base == wanted.base && image->width == wanted.width &&
          image->height == wanted.height) {
        return *image;
      }
    }
  }
  // The shader does not use the set that holds it, so any layout will do.
  return wanted;
}

// Where each word of a memory lies.
class Layout {
 public:
  Layout(const generators::Memory& memory, Address base, std::span<const Region> tables)
      : base_(base), size_(memory.words.size() * sizeof(std::uint32_t)) {
    if (!memory.is_image()) return;
    const auto height = static_cast<std::uint32_t>(memory.words.size() / memory.image_width);
    image_ = find_image(tables, {base, memory.image_width, height});
    size_ = image_->size_bytes();
  }

  Address address_of(std::uint32_t word) const {
    if (image_) return image_->texel_address(word % image_->width, word / image_->width);
    return base_ + Address{word} * sizeof word;
  }

  Region filled_with(const std::vector<std::uint32_t>& words) const {
    Region region{base_, std::vector<std::uint8_t>(size_)};
    for (std::uint32_t i = 0; i < words.size(); ++i) {
      std::memcpy(&region.bytes.at(address_of(i) - base_), &words[i], sizeof words[i]);
    }
    return region;
  }

 private:
  Address base_;
  std::size_t size_;
  std::optional<agx::Image> image_;
};

}  // namespace

harness::Executable with_memory(agx::Launch launch, GpuMemory& memory,
                                const generators::Dispatch& dispatch,
                                std::span<const std::uint64_t> addresses) {
  const std::size_t table_bytes =
      std::max(least_table_bytes, descriptor_bytes * dispatch.bindings.size());
  launch.memory = driver_tables(launch, memory, table_bytes);

  std::vector<Layout> layouts;
  layouts.reserve(addresses.size());
  for (std::size_t i = 0; i < addresses.size(); ++i) {
    layouts.emplace_back(dispatch.memories.at(i), addresses[i], launch.memory);
  }
  for (std::size_t i = 0; i < layouts.size(); ++i) {
    launch.memory.push_back(layouts[i].filled_with(dispatch.memories[i].words));
  }

  harness::Executable compiled{.launch = std::move(launch)};
  for (const generators::Probe& probe : dispatch.probes) {
    compiled.probes.push_back(
        layouts.at(static_cast<std::size_t>(probe.memory)).address_of(probe.word));
  }
  return compiled;
}

}  // namespace litmus::mesa
