// Searches the stress settings for those that show weak outcomes most often.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "generators/shader/stress/stress.h"

namespace litmus::harness {
class Compiler;
}

namespace litmus::device {

class DeviceExecutor;

// Weak outcomes a second, for each test.
using Rates = std::vector<double>;

struct Tuning {
  generators::Stress best;
  Rates rates_before;  // of the settings that the search began with
  Rates rates;
  unsigned trials = 0;
};

using Measure = std::function<Rates(const generators::Stress&)>;

// Hill-climbing from `start`, for as long as `goes_on` says. It is asked before each trial.
Tuning search(const generators::Stress& start, const Measure& measure, std::uint64_t seed,
              const std::function<bool(const Tuning&)>& goes_on);

// Each test's condition is its weak outcome. One that the device cannot run has a rate of 0. Only
// an Apple GPU needs a compiler.
Tuning tune(DeviceExecutor& target, std::span<const Test> twins, std::chrono::milliseconds budget,
            std::uint64_t seed, harness::Compiler* compiler = nullptr);

}  // namespace litmus::device
