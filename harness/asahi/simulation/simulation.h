// What a simulated kernel is to play.
#pragma once

#include <set>
#include <string_view>

#include "harness/execute/interpreter/run_once.h"

namespace litmus::asahi {

struct Simulation {
  interpreter::Chance chance;
  std::uint32_t generation = 13;
  char variant = 'G';
  // Submissions, counted from 1.
  std::set<std::uint64_t> faults;
  std::set<std::uint64_t> time_outs;
  bool denied = false;
};

// Switches as they follow `agx:simulated`, each after a comma: seed=N, chip=G14G, fault=N,
// timeout=N, denied, break=RULE. Throws std::invalid_argument, saying what is valid.
Simulation parse_simulation(std::string_view switches);

}  // namespace litmus::asahi
