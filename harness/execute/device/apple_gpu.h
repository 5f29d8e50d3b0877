// An Apple GPU as a device. It has no driver here: litmus submits machine code to the kernel.
#pragma once

#include <string>
#include <string_view>

#include "generators/shader/stress/stress.h"
#include "harness/asahi/gpu.h"

namespace litmus::device {

struct AppleGpuInfo {
  asahi::uapi::Params params;
  bool software = false;  // the simulated kernel

  std::string name() const;
  std::string caveat() const;
};

struct ListedAppleGpu {
  AppleGpuInfo info;
  std::string choice;  // as --device gave it
};

// `agx`, or what begins with `agx:`. No other choice is ever an Apple GPU of this kind.
bool names_apple_gpu(std::string_view choice);

class AppleGpu : public asahi::Gpu {
 public:
  // `agx` is the hardware, and only `agx:simulated[,SWITCH...]` is the simulation. Throws
  // harness::Unavailable, or std::invalid_argument for any other choice.
  explicit AppleGpu(std::string_view choice);

  AppleGpuInfo info() const { return {params(), is_simulated_}; }

 private:
  bool is_simulated_;
};

generators::Capacity capacity_of(const AppleGpuInfo& gpu);

// Small, since the interpreter runs each instance.
generators::Stress simulated_stress();

}  // namespace litmus::device
