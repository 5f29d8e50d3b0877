// Runs a stress shader again and again in a worker, which counts the outcomes.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>

#include "generators/shader/stress/stress.h"
#include "harness/process/worker.h"

namespace litmus::device {

struct Sample {
  std::map<State, std::uint64_t> histogram;
  // Instances that are left out of the histogram.
  std::uint64_t gave_up = 0;     // a spin reached its limit
  std::uint64_t unfinished = 0;  // no invocation had the place of one of its threads
  double seconds = 0;

  Sample& operator+=(const Sample& other);
};

// For serve_if_worker. Its argument is the device's index.
extern const process::Role sampling_role;

// At least one dispatch, however short the time.
Sample sample_in(process::WorkerPool& workers, const generators::StressDispatch& shader,
                 std::chrono::milliseconds time, std::uint64_t seed);

}  // namespace litmus::device
