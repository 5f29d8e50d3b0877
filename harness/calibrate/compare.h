// Runs probes on a GPU, and holds what it shows against all that the interpreter can reach.
#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <optional>
#include <set>

#include "harness/asahi/gpu.h"
#include "harness/calibrate/frame.h"

namespace litmus::calibrate {

using Clock = std::chrono::steady_clock;

// A launch takes well under a millisecond, if all is well.
inline constexpr std::chrono::seconds launch_limit{5};

struct Effort {
  Crowd crowd;
  unsigned least_launches = 1;
  Clock::duration time_each{};
  Clock::time_point deadline = Clock::time_point::max();  // no launch starts after it
  std::uint64_t seed = 0;
};

// Four thousand instances a launch, in about as many threadgroups as an M1 holds at once.
inline constexpr Crowd hardware_crowd{most_teams, 64};
// The simulation shows weak outcomes so readily that this much finds any rule that it breaks.
inline constexpr Effort simulation_effort{.crowd = {4, 1}, .least_launches = 8};

struct Comparison {
  Probe probe;
  std::vector<Outcome> reachable;  // sorted
  std::map<Outcome, std::uint64_t> seen;
  std::string trouble;  // why it did not run, or not to its end; what it saw until then stands

  bool can_reach(const Outcome& outcome) const;
  bool decides_its_rule() const { return !can_reach(probe.weak); }
  std::uint64_t instances() const;
  std::uint64_t weak_sightings() const;
  // None if the interpreter can reach it.
  std::optional<Rule> refuted_by(const Outcome& outcome) const;
  std::set<Rule> refuted() const;
};

// One comparison for each probe, whatever happens. `done` is called with each.
std::vector<Comparison> compare(const asahi::Gpu& gpu, std::span<const Probe> probes,
                                const Effort& effort,
                                const std::function<void(const Comparison&)>& done = {});

}  // namespace litmus::calibrate
