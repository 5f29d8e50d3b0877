#include "harness/estimate.h"

#include <algorithm>
#include <set>

#include "harness/pipeline.h"
#include "harness/process/ordered_pool.h"

namespace litmus::harness {
namespace {

using Seconds = std::chrono::duration<double>;

// What it takes to get one test onto the device, as many at once as in the run itself.
Seconds setup_time(const Target& target, std::span<const Case* const> tests, unsigned jobs) {
  constexpr std::size_t tests_for_each_trial = 40;
  constexpr std::size_t most_trials = 32;
  const std::size_t trials = std::min(tests.size() / tests_for_each_trial, most_trials);
  if (trials == 0) return {};
  const GoesOn once = [](std::uint32_t, const Histogram&) { return false; };
  const auto time_of = [&](std::size_t count, std::size_t offset) {
    const auto start = std::chrono::steady_clock::now();
    OrderedPool pool(jobs);
    for (std::size_t i = 0; i < count; ++i) {
      pool.submit([&, i]() -> OrderedPool::Finish {
        const Test test = tests[(i * tests.size() / count + offset) % tests.size()]->load().test;
        if (const Result<Test> runnable = program_to_run(test, target.model_options()))
          run_trials(target, *runnable, observed_variables(test), {}, once);
        return [] {};
      });
    }
    pool.finish_all();
    return Seconds(std::chrono::steady_clock::now() - start) / static_cast<double>(count);
  };
  time_of(jobs, 0);  // starts the workers
  return time_of(trials, tests_for_each_trial / 2);
}

}  // namespace

Seconds estimate_run(const Target& target, std::span<const Case> cases, Seconds whole_time,
                     unsigned jobs) {
  const generators::Capacity capacity = target.executor->frame().value().capacity;
  std::vector<const Case*> generated;
  std::set<std::string> twins;  // each runs once, selected or not
  std::size_t runs = 0;
  for (const Case& each : cases) {
    if (each.is_file || each.read_script) {
      runs += each.is_file || capacity.takes(MemoryModel::vulkan) ? 1 : 0;
      continue;
    }
    const generators::Generated loaded = each.load();
    if (!capacity.takes(loaded.test.memory_model)) continue;
    generated.push_back(&each);
    if (!loaded.is_twin) ++runs;
    if (loaded.is_twin || !loaded.twin.empty())
      twins.insert(loaded.is_twin ? each.handle : loaded.twin);
  }
  // A rough share, fitted to software devices.
  const Seconds dispatching = target.is_paced ? whole_time / 20 : whole_time;
  return static_cast<double>(runs + twins.size()) *
         (setup_time(target, generated, jobs) + dispatching);
}

}  // namespace litmus::harness
