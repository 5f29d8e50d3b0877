// Runs a shader again and again in a worker, which counts the outcomes.
#pragma once

#include <chrono>
#include <cstdint>

#include "harness/compile/compiler.h"
#include "harness/emit/emit.h"
#include "harness/execute/device/device_list.h"
#include "litmus/variables.h"

namespace litmus::device {

struct Sample {
  Histogram histogram;
  // Instances that are left out of the histogram.
  std::uint64_t gave_up = 0;     // a spin reached its limit
  std::uint64_t unfinished = 0;  // one of its invocations did not write the token back
  double seconds = 0;            // of dispatching, without compilation

  Sample& operator+=(const Sample& other);
};

using DeviceInfo = std::variant<vulkan::DeviceInfo, opencl::DeviceInfo, AppleGpuInfo>;

// What a device is given in place of a module's SPIR-V, if it takes none.
struct Code {
  std::string opencl_c;
  harness::Executable agx;
};

extern const process::Role sampling_role;  // for serve_if_worker

process::WorkerPool workers_for(const ListedDevice& device);

// All that is known of it once it is open. Throws std::runtime_error if the driver cannot open it.
DeviceInfo open_device_in(process::WorkerPool& workers, const ListedDevice& device);

// A module that a worker holds ready to run. Each function throws std::runtime_error if the driver
// fails, after which there is nothing more to ask.
class LoadedModule {
 public:
  LoadedModule(process::WorkerPool& workers, const harness::Module& module, const Code& code,
               std::uint64_t seed);

  // What it turned out to need, and the device lacks. Empty if it can run.
  const std::string& lack() const { return lack_; }

  // With a stress plan, the states of its instances. Without one, one state of all its probes.
  Sample dispatch();

 private:
  process::WorkerPool::Lease worker_;
  std::string lack_;
};

}  // namespace litmus::device
