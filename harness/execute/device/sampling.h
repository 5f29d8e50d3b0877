// Runs a stress shader again and again in a worker, which counts the outcomes.
#pragma once

#include <chrono>
#include <cstdint>

#include "generators/shader/stress/stress.h"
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

using DeviceInfo = std::variant<vulkan::DeviceInfo, opencl::DeviceInfo>;

extern const process::Role sampling_role;  // for serve_if_worker

process::WorkerPool workers_for(const ListedDevice& device);

// All that is known of it once it is open. Throws std::runtime_error if the driver cannot open it.
DeviceInfo open_device_in(process::WorkerPool& workers, const ListedDevice& device);

// At least two dispatches, however short the time. A kernel is built from its OpenCL C, if that is
// given, and is unsupported if it turns out not to fit. Throws std::runtime_error if a dispatch did
// not run, or if no instance ran whole.
Result<Sample> sample_in(process::WorkerPool& workers, const generators::StressDispatch& shader,
                         std::chrono::milliseconds time, std::uint64_t seed);

// A user's dispatch as it is, on a Vulkan device, again and again and at least once. Each state is
// all its probes.
Histogram repeat_in(process::WorkerPool& workers, const generators::Dispatch& dispatch,
                    std::chrono::milliseconds time);

}  // namespace litmus::device
