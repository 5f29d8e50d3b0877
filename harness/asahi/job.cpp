#include "harness/asahi/job.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <stdexcept>

#include "harness/asahi/commands.h"
#include "harness/asahi/program.h"

namespace litmus::asahi {
namespace {

using uapi::page_bytes;

Range pages_of(agx::Address start, std::size_t size) {
  return {start / page_bytes * page_bytes,
          (start + size + page_bytes - 1) / page_bytes * page_bytes};
}

// In rising order. Regions that share a page share a range.
std::vector<Range> pages_of(const std::vector<agx::Region>& regions) {
  std::vector<Range> each;
  for (const agx::Region& region : regions) {
    if (!region.bytes.empty()) each.push_back(pages_of(region.base, region.bytes.size()));
  }
  std::ranges::sort(each, {}, &Range::start);
  std::vector<Range> merged;
  for (const Range& range : each) {
    if (merged.empty() || range.start > merged.back().end) merged.push_back(range);
    merged.back().end = std::max(merged.back().end, range.end);
  }
  return merged;
}

// The highest pages in reach of code_base that leave an unmapped page on each side.
Range room_for(std::size_t size, const std::vector<Range>& taken) {
  const std::uint64_t length = pages_of(0, size).end;
  agx::Address end = code_base + (agx::Address{1} << 32) - page_bytes;
  for (auto range = taken.rbegin(); range != taken.rend() && range->end >= end - length; ++range) {
    end = std::min(end, range->start - page_bytes);
  }
  if (end < code_base + length) throw std::runtime_error("the memory leaves no room for the code");
  return {end - length, end};
}

std::optional<std::string> missing_room(const agx::Launch& launch, std::uint32_t register_halves) {
  std::uint64_t threads = 1;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    threads *= launch.threadgroup_size[axis];
    if (std::uint64_t{launch.threadgroups[axis]} * launch.threadgroup_size[axis] >
        std::numeric_limits<std::uint32_t>::max()) {
      return "the grid has 2^32 threads or more along one axis";
    }
  }
  if (threads > most_threads(register_halves)) {
    return fmt::format(
        "a workgroup has {} invocations, and with {} registers each a core of the GPU holds {}",
        threads, (register_halves + 1) / 2, most_threads(register_halves));
  }
  if (launch.threadgroup_memory_bytes > most_threadgroup_bytes) {
    return fmt::format("needs {} bytes of workgroup memory, and the GPU has {}",
                       launch.threadgroup_memory_bytes, most_threadgroup_bytes);
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> missing_support(const uapi::Params& params, const agx::Launch& launch) {
  if (!launch.quad_coverage.empty()) return "litmus submits no draws to an Apple GPU";
  if (launch.soft_faults && (params.features & uapi::Params::soft_faults_feature) == 0) {
    return "the code may load from unmapped addresses, and the kernel has soft faults turned off";
  }
  const Needs needs = needs_of(launch.main);
  if (!needs.is_understood || !needs_of(launch.preamble).is_understood) {
    return "the code has an instruction that litmus cannot decode, so its registers are unknown";
  }
  const Range usable = usable_addresses(params);
  for (const Range& pages : pages_of(launch.memory)) {
    if (pages.start < usable.start || pages.end > usable.end) {
      return fmt::format("the code needs memory at {:#x}, which the kernel does not offer",
                         pages.start);
    }
  }
  return missing_room(launch, needs.register_halves);
}

Job::Job(const Gpu& gpu, const agx::Launch& launch) : space_(gpu) {
  if (const auto missing = missing_support(gpu.params(), launch)) {
    throw std::runtime_error(*missing);
  }
  const std::vector<Range> data = pages_of(launch.memory);
  for (const Range& pages : data) {
    mappings_[pages.start] = space_.map(pages, AddressSpace::Use::data);
  }
  for (const agx::Region& region : launch.memory) {
    std::ranges::copy(region.bytes, memory(region.base, region.bytes.size()).begin());
  }

  // The GPU fetches ahead of what it runs, so a spare page follows.
  const std::size_t size = write_commands(launch, gpu.params(), code_base).bytes.size();
  const Range pages = room_for(size + page_bytes, data);
  const Commands commands = write_commands(launch, gpu.params(), pages.start);
  std::ranges::copy(commands.bytes, space_.map(pages, AddressSpace::Use::commands).begin());
  stream_ = commands.stream;
}

std::span<std::uint8_t> Job::memory(agx::Address base, std::size_t size) const {
  if (size == 0) return {};
  if (const auto after = mappings_.upper_bound(base); after != mappings_.begin()) {
    const auto& [start, bytes] = *std::prev(after);
    if (base - start + size <= bytes.size()) return bytes.subspan(base - start, size);
  }
  throw std::out_of_range(fmt::format("the launch has no {} bytes at {:#x}", size, base));
}

}  // namespace litmus::asahi
