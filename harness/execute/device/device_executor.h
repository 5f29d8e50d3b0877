// A Vulkan or OpenCL device, or an Apple GPU, as an executor. Its driver runs in a worker process.
#pragma once

#include <chrono>
#include <cstdint>

#include "harness/execute/device/profile.h"
#include "harness/execute/device/sampling.h"
#include "harness/execute/device/turns.h"
#include "harness/execute/executor.h"
#include "harness/target_info.h"

namespace litmus::device {

struct DeviceOptions {
  // For each test, not counting compilation. Each of its shaders runs at least twice, unless its
  // `goes_on` ends it.
  std::chrono::milliseconds time{200};
  std::uint64_t seed = 0;
  Profile profile;
};

generators::Stress default_stress(bool software);

class DeviceExecutor final : public harness::Executor {
 public:
  // Throws harness::Unavailable.
  DeviceExecutor(const ListedDevice& device, const DeviceOptions& options);

  const harness::TargetInfo& info() const { return info_; }
  std::optional<harness::Frame> frame() const override { return frame_; }
  Result<harness::Observation> execute(const harness::Module& module,
                                       const harness::Compiled& compiled) override;

  // The modules of one test, which share the time. Only an Apple GPU needs a compiler.
  Result<Sample> sample(std::span<const harness::Module> modules, std::chrono::milliseconds time,
                        harness::Compiler* compiler = nullptr);

 private:
  Result<Code> code_for(const harness::Module& module, const harness::Compiled& compiled) const;
  Result<Sample> sample_one(const harness::Module& module, const harness::Compiled& compiled,
                            std::chrono::milliseconds time);
  Result<Sample> run(const harness::Module& module, const harness::Compiled& compiled,
                     std::chrono::duration<double> time);

  DeviceInfo device_;
  harness::TargetInfo info_;
  DeviceOptions options_;
  harness::Frame frame_;
  process::WorkerPool workers_;
  bool is_software_ = false;
  Turns turns_;
};

}  // namespace litmus::device
