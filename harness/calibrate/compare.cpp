#include "harness/calibrate/compare.h"

#include <algorithm>

#include "harness/asahi/job.h"
#include "harness/execute/interpreter/group_event.h"

namespace litmus::calibrate {
namespace {

constexpr const char* out_of_time = "the time ran out";
// After so many failures in a row, the GPU is left alone unless it shows that it still works.
constexpr unsigned most_failures = 5;
// Far more than a probe can reach, so only a GPU that returns garbage is stopped by it.
constexpr std::size_t most_outcomes = 200;

std::vector<Outcome> reachable_in(const Staged& one) {
  interpreter::Exploration all = interpreter::explore(one.launch, one.observed);
  if (all.fault) throw std::runtime_error("the probe is broken: " + all.fault->what);
  return std::move(all.outcomes);
}

// Nothing of a launch counts unless all of it ran, since a fault may leave any word unwritten.
void run_and_count(asahi::Job& job, Staged staged, Comparison& comparison) {
  for (const agx::Region& region : staged.launch.memory)
    std::ranges::copy(region.bytes, job.memory(region.base, region.bytes.size()).begin());
  job.run(launch_limit);
  for (agx::Region& region : staged.launch.memory)
    std::ranges::copy(job.memory(region.base, region.bytes.size()), region.bytes.begin());
  if (!staged.has_ended())
    throw std::runtime_error("the kernel reported the launch done, but not every thread ended");

  Outcome outcome(comparison.probe.weak.size());
  for (auto address = staged.observed.begin(); address != staged.observed.end();) {
    for (std::uint32_t& value : outcome) value = staged.word_at(*address++);
    if (comparison.seen.size() < most_outcomes || comparison.seen.contains(outcome))
      ++comparison.seen[outcome];
  }
}

void sample(const asahi::Gpu& gpu, const Frame& frame, const Effort& effort,
            Comparison& comparison) {
  const Clock::time_point end = Clock::now() + effort.time_each;
  std::mt19937_64 random(effort.seed);
  asahi::Job job(gpu, frame.many_instances(effort.crowd, random).launch);
  for (unsigned launches = 0; launches < effort.least_launches || Clock::now() < end; ++launches) {
    if (Clock::now() >= effort.deadline) throw std::runtime_error(out_of_time);
    run_and_count(job, frame.many_instances(effort.crowd, random), comparison);
  }
}

Comparison compare_one(const asahi::Gpu& gpu, const Probe& probe, const Effort& effort,
                       std::string_view obstacle) {
  Comparison comparison{.probe = probe, .trouble = std::string(obstacle)};
  try {
    const Frame frame(probe);
    comparison.reachable = reachable_in(frame.one_instance());
    if (obstacle.empty()) sample(gpu, frame, effort, comparison);
  } catch (const std::runtime_error& error) {
    comparison.trouble = error.what();
  }
  return comparison;
}

}  // namespace

bool Comparison::can_reach(const Outcome& outcome) const {
  return std::ranges::binary_search(reachable, outcome);
}

std::uint64_t Comparison::instances() const {
  std::uint64_t total = 0;
  for (const auto& [outcome, count] : seen) total += count;
  return total;
}

std::uint64_t Comparison::weak_sightings() const {
  return seen.contains(probe.weak) ? seen.at(probe.weak) : 0;
}

// A value that no probe can make says nothing about the order of accesses.
std::optional<Rule> Comparison::refuted_by(const Outcome& outcome) const {
  if (can_reach(outcome)) return std::nullopt;
  const bool is_garbage = std::ranges::any_of(outcome, [](std::uint32_t value) {
    return value > largest_operand + 1 && value != interpreter::poison;
  });
  return is_garbage || !decides_its_rule() ? Rule::values : probe.rule;
}

std::set<Rule> Comparison::refuted() const {
  std::set<Rule> all;
  for (const auto& [outcome, count] : seen) {
    if (const auto rule = refuted_by(outcome)) all.insert(*rule);
  }
  return all;
}

std::vector<Comparison> compare(const asahi::Gpu& gpu, std::span<const Probe> probes,
                                const Effort& effort,
                                const std::function<void(const Comparison&)>& done) {
  std::vector<Comparison> comparisons;
  unsigned failures = 0;
  std::string_view obstacle;
  for (const Probe& probe : probes) {
    if (Clock::now() >= effort.deadline) obstacle = out_of_time;
    comparisons.push_back(compare_one(gpu, probe, effort, obstacle));
    if (done) done(comparisons.back());
    failures = comparisons.back().trouble.empty() ? 0 : failures + 1;
    if (failures != most_failures || !obstacle.empty()) continue;
    // Neighbouring probes are alike, so it may be only their kind that fails.
    failures = 0;
    if (!compare_one(gpu, all_probes().front(), {}, "").trouble.empty())
      obstacle = "given up, since the GPU no longer runs the simplest probe";
  }
  return comparisons;
}

}  // namespace litmus::calibrate
