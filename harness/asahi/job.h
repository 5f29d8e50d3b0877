// A launch made ready on the GPU: placed in memory once, then run any number of times.
#pragma once

#include <map>
#include <optional>

#include "harness/asahi/address_space.h"

namespace litmus::asahi {

// Why this GPU cannot be given the launch, if it cannot.
std::optional<std::string> missing_support(const uapi::Params& params, const agx::Launch& launch);

// It has an address space and a queue of its own, so a fault in one job does not reach the next.
class Job {
 public:
  // Throws std::runtime_error if there is missing_support(), or if the kernel refuses.
  Job(const Gpu& gpu, const agx::Launch& launch);

  // Bytes within one region of the launch, in place. They begin as the region's, and a run starts
  // from whatever they hold.
  std::span<std::uint8_t> memory(agx::Address base, std::size_t size) const;

  // Throws std::runtime_error on a fault or a time-out, after which the job is good for nothing.
  void run(std::chrono::milliseconds time_limit) { space_.run(stream_, time_limit); }

 private:
  AddressSpace space_;
  std::map<agx::Address, std::span<std::uint8_t>> mappings_;
  Range stream_;
};

}  // namespace litmus::asahi
