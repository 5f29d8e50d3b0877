#include "harness/execute/device/tune.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <random>

#include "harness/execute/device/device_executor.h"
#include "litmus/variables.h"

namespace litmus::device {
namespace {

using generators::Stress;

constexpr std::chrono::milliseconds time_per_twin{50};

// A first sighting in one more test counts for more than twice the sightings in another.
double score(const Rates& rates) {
  double sum = 0;
  for (const double rate : rates) sum += std::log1p(rate);
  return sum;
}

// Any value of a small range; of a large one, its least or a power of two.
std::uint32_t random_value(const Setting& setting, std::mt19937_64& random) {
  if (setting.most_tuned < 4) return random() % (setting.most_tuned + 1);
  const std::uint32_t value = 1U << (random() % (std::bit_width(setting.most_tuned) + 1)) >> 1;
  return std::max(value, setting.least);
}

Stress neighbour_of(const Stress& stress, std::mt19937_64& random) {
  Stress neighbour = stress;
  while (neighbour == stress || random() % 2 == 0) {
    const Setting& setting = settings()[random() % settings().size()];
    if (setting.most_tuned != 0) neighbour.*setting.member = random_value(setting, random);
  }
  return neighbour;
}

double weak_rate(DeviceExecutor& device, harness::Compiler* compiler, const Test& twin,
                 const Stress& stress) {
  harness::Frame frame = device.frame().value();
  frame.stress = stress;
  const std::vector<Variable> observed = named_variables(twin);
  const Result<Sample> sample =
      generators::make_runnable(twin)
          .and_then([&](const generators::Runnable& runnable) {
            return harness::emit_all(runnable.test, observed, generators::Route::spirv, frame);
          })
          .and_then(
              [&](const auto& modules) { return device.sample(modules, time_per_twin, compiler); });
  if (sample)
    return static_cast<double>(count_witnesses(twin, observed, sample->histogram)) /
           sample->seconds;
  if (sample.error().kind == Finding::Kind::unsupported) return 0;
  throw std::runtime_error(sample.error().what);
}

}  // namespace

Tuning search(const Stress& start, const Measure& measure, std::uint64_t seed,
              const std::function<bool(const Tuning&)>& goes_on) {
  std::mt19937_64 random(seed);
  Tuning tuning{.best = start, .rates_before = measure(start)};
  tuning.rates = tuning.rates_before;
  for (; goes_on(tuning); ++tuning.trials) {
    const Stress challenger = neighbour_of(tuning.best, random);
    if (score(measure(challenger)) <= score(tuning.rates)) continue;
    // Rates are noisy, so a win counts only if it repeats with both measured afresh.
    tuning.rates = measure(tuning.best);
    if (Rates again = measure(challenger); score(again) > score(tuning.rates)) {
      tuning.best = challenger;
      tuning.rates = std::move(again);
    }
  }
  return tuning;
}

Tuning tune(DeviceExecutor& target, std::span<const Test> twins, std::chrono::milliseconds budget,
            std::uint64_t seed, harness::Compiler* compiler) {
  const auto deadline = process::Clock::now() + budget;
  bool is_first = true;
  // Settings on which the driver hangs or crashes lose; only those of the user are an error.
  const auto measure_or_lose = [&](const Stress& stress) {
    try {
      Rates rates;
      for (const Test& twin : twins) rates.push_back(weak_rate(target, compiler, twin, stress));
      is_first = false;
      return rates;
    } catch (const std::runtime_error&) {
      if (is_first) throw;
      return Rates(twins.size());
    }
  };
  return search(target.frame()->stress, measure_or_lose, seed,
                [&](const Tuning&) { return process::Clock::now() < deadline; });
}

}  // namespace litmus::device
