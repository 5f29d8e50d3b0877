// A GPU address space (a VM) with the memory that is mapped in it, and a queue that runs in it.
#pragma once

#include <chrono>
#include <functional>
#include <span>
#include <vector>

#include "compiler/agx/launch.h"
#include "harness/asahi/gpu.h"

namespace litmus::asahi {

// Where Honeykrisp has it. Programs and USC words lie in the 4 GiB from here.
inline constexpr agx::Address code_base = agx::Address{0x11} << 32;

struct Range {
  agx::Address start = 0, end = 0;
};

// What is left of the GPU's addresses once the kernel has its share.
Range usable_addresses(const uapi::Params& params);

// Each function throws std::runtime_error if the kernel refuses.
class AddressSpace {
 public:
  enum class Use : std::uint8_t { data, commands };

  explicit AddressSpace(const Gpu& gpu);

  // Backs whole pages of the GPU with zeros, which the CPU sees too.
  std::span<std::uint8_t> map(Range pages, Use use);

  // Submits a control stream and waits for its end. A fault or a time-out throws as well.
  void run(Range stream, std::chrono::milliseconds time_limit);

 private:
  // Gives back what was made, the last first, also when the constructor throws.
  struct Releases : std::vector<std::function<void()>> {
    ~Releases() {
      for (; !empty(); pop_back()) back()();
    }
  };

  template <typename Request>
  void release_with(Request request);

  Kernel& kernel_;
  Releases releases_;
  std::uint32_t vm_ = 0, queue_ = 0, sync_ = 0;
};

}  // namespace litmus::asahi
