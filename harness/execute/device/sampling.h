// Runs a stress shader again and again in a worker, which counts the outcomes.
#pragma once

#include <chrono>
#include <cstdint>

#include "generators/shader/stress/stress.h"
#include "harness/process/worker.h"
#include "harness/vulkan/device_info.h"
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

// For serve_if_worker. Its argument is the device's index.
extern const process::Role sampling_role;

// Throws std::runtime_error if the driver cannot open the device.
vulkan::DeviceInfo open_device_in(process::WorkerPool& workers);

// At least two dispatches, however short the time. Throws std::runtime_error if one of them did not
// run, or if no instance ran whole.
Sample sample_in(process::WorkerPool& workers, const generators::StressDispatch& shader,
                 std::chrono::milliseconds time, std::uint64_t seed);

// A user's dispatch as it is, again and again and at least once. Each state is all its probes.
Histogram repeat_in(process::WorkerPool& workers, const generators::Dispatch& dispatch,
                    std::chrono::milliseconds time);

}  // namespace litmus::device
