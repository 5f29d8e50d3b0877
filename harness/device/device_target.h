// A Vulkan device as a target. Its driver runs in a worker process.
#pragma once

#include <chrono>
#include <cstdint>
#include <mutex>

#include "harness/device/profile.h"
#include "harness/device/sampling.h"
#include "harness/target.h"
#include "harness/vulkan/device_list.h"

namespace litmus::device {

struct DeviceOptions {
  // For each test, not counting compilation. Each of its shaders runs at least twice.
  std::chrono::milliseconds time{200};
  std::uint64_t seed = 0;
  Profile profile;
};

generators::Stress default_stress(const vulkan::DeviceInfo& device);

class DeviceTarget final : public harness::Target {
 public:
  // Throws harness::Unavailable.
  DeviceTarget(const vulkan::ListedDevice& device, const DeviceOptions& options);

  const harness::TargetInfo& info() const override { return info_; }
  void run(const harness::Job& job, harness::Observation& observation) override;

  const generators::Stress& stress() const { return stress_; }
  Sample sample(const harness::Job& job, const generators::Stress& stress,
                std::chrono::milliseconds time);

 private:
  Sample sample_order(const harness::Job& job, const generators::RoleOrder& order,
                      const generators::Stress& stress, std::chrono::milliseconds time);

  vulkan::DeviceInfo device_;
  harness::TargetInfo info_;
  DeviceOptions options_;
  generators::Stress stress_;
  process::WorkerPool workers_;
  // One test has the device at a time. Two would take the cores on which each one's workgroups
  // meet, and a hang in one would lose the device for the other.
  std::mutex device_in_use_;
};

}  // namespace litmus::device
