#include "harness/compile/mesa/launch_memory.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <set>

#include "harness/compile/placed_memory.h"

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

// The driver keeps the number of workgroups apart, with its address in the root table.
void add_workgroup_counts(agx::Launch& launch, GpuMemory& memory) {
  const auto* counts = reinterpret_cast<const std::uint8_t*>(launch.threadgroups.data());
  const std::span wanted(counts, sizeof launch.threadgroups);
  std::set<Address> found;
  for (const Region& table : launch.memory) {
    for (std::size_t at = 0; at + sizeof(Address) <= table.bytes.size(); at += sizeof(Address)) {
      Address address = 0;
      std::memcpy(&address, &table.bytes[at], sizeof address);
      if (address == 0) continue;
      const std::span<const std::uint8_t> bytes = memory.from(address);
      if (bytes.size() >= wanted.size() && std::ranges::equal(bytes.first(wanted.size()), wanted))
        found.insert(address);
    }
  }
  for (const Address address : found) {
    const auto holds = [&](const Region& table) {
      return address - table.base < table.bytes.size();
    };
    if (std::ranges::none_of(launch.memory, holds))
      launch.memory.push_back({address, {wanted.begin(), wanted.end()}});
  }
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

}  // namespace

harness::Executable with_memory(agx::Launch launch, GpuMemory& memory,
                                const generators::Dispatch& dispatch,
                                std::span<const std::uint64_t> addresses) {
  const std::size_t table_bytes =
      std::max(least_table_bytes, descriptor_bytes * dispatch.bindings.size());
  launch.memory = driver_tables(launch, memory, table_bytes);
  add_workgroup_counts(launch, memory);

  std::vector<agx::Placement> placed;
  for (const generators::Memory& each : dispatch.memories) {
    const Address base = addresses[placed.size()];
    placed.push_back({base});
    if (!each.is_image()) continue;
    placed.back().image = find_image(launch.memory, {base, each.image.x, each.image.y});
  }
  const auto base_of = [&](generators::MemoryId id) { return addresses[index(id)]; };
  for (std::size_t i = 0; i < placed.size(); ++i) {
    launch.memory.push_back(harness::region_of(dispatch.memories[i], placed[i], base_of));
  }

  harness::Executable compiled{.launch = std::move(launch), .places = placed};
  for (const generators::Probe& probe : dispatch.probes) {
    compiled.probes.push_back(placed.at(index(probe.memory)).address_of(probe.word));
  }
  return compiled;
}

}  // namespace litmus::mesa
