// A Vulkan device as an executor. Its driver runs in a worker process.
#pragma once

#include <chrono>
#include <cstdint>
#include <mutex>

#include "harness/execute/device/profile.h"
#include "harness/execute/device/sampling.h"
#include "harness/execute/executor.h"
#include "harness/target_info.h"
#include "harness/vulkan/device_list.h"

namespace litmus::device {

struct DeviceOptions {
  // For each test, not counting compilation. Each of its shaders runs at least twice.
  std::chrono::milliseconds time{200};
  std::uint64_t seed = 0;
  Profile profile;
};

generators::Stress default_stress(const vulkan::DeviceInfo& device);

class DeviceExecutor final : public harness::Executor {
 public:
  // Throws harness::Unavailable.
  DeviceExecutor(const vulkan::ListedDevice& device, const DeviceOptions& options);

  const harness::TargetInfo& info() const { return info_; }
  std::optional<harness::Frame> frame() const override { return frame_; }
  Result<harness::Observation> execute(const harness::Module& module,
                                       const harness::Compiled& compiled) override;

  // The modules of one test, which share the time.
  Result<Sample> sample(std::span<const harness::Module> modules, std::chrono::milliseconds time);

 private:
  vulkan::DeviceInfo device_;
  harness::TargetInfo info_;
  DeviceOptions options_;
  harness::Frame frame_;
  process::WorkerPool workers_;
  // One test has the device at a time. Two would take the cores on which each one's workgroups
  // meet, and a hang in one would lose the device for the other.
  std::mutex device_in_use_;
};

}  // namespace litmus::device
