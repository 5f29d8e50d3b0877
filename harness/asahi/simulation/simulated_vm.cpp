#include "harness/asahi/simulation/simulated_vm.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

namespace litmus::asahi {

void SimulatedVm::split_at(agx::Address address) {
  const auto after = bindings_.lower_bound(address);
  if (after == bindings_.begin()) return;
  auto& [start, first] = *std::prev(after);
  const std::uint64_t kept = address - start;
  if (kept >= first.size) return;
  Binding second = first;
  second.offset += kept;
  second.size -= kept;
  first.size = kept;
  bindings_.emplace(address, std::move(second));
}

void SimulatedVm::unbind(agx::Address start, std::uint64_t size) {
  split_at(start);
  split_at(start + size);
  bindings_.erase(bindings_.lower_bound(start), bindings_.lower_bound(start + size));
}

void SimulatedVm::bind(agx::Address start, Binding binding) {
  unbind(start, binding.size);
  bindings_.emplace(start, std::move(binding));
}

std::span<const std::uint8_t> SimulatedVm::from(agx::Address address) {
  const auto after = bindings_.upper_bound(address);
  if (after == bindings_.begin()) return {};
  const auto& [start, binding] = *std::prev(after);
  if (address - start >= binding.size || !binding.readable) return {};
  return binding.bytes().subspan(address - start);
}

void SimulatedVm::run(const mesa::ComputeCommand& command, interpreter::Chance chance) {
  for (agx::Launch& launch : mesa::read_launches(*this, command)) {
    launch.soft_faults = true;  // as the kernel reports
    for (const auto& [start, binding] : bindings_) {
      const std::span<const std::uint8_t> bytes = from(start);
      launch.memory.push_back({start, {bytes.begin(), bytes.end()}});
    }
    if (const auto fault = interpreter::run_once(launch, chance))
      throw std::runtime_error(fault->what);
    for (const agx::Region& region : launch.memory) {
      if (std::ranges::equal(region.bytes, from(region.base))) continue;
      const Binding& binding = bindings_.at(region.base);
      if (!binding.writable) {
        throw std::runtime_error(
            fmt::format("a write to the read-only pages from {:#x}", region.base));
      }
      std::ranges::copy(region.bytes, binding.bytes().begin());
    }
    ++chance.seed;
  }
}

}  // namespace litmus::asahi
