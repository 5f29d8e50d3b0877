// What changed between two runs.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "results/result.h"

namespace litmus::results {

struct Change {
  std::int64_t before = 0;
  std::int64_t after = 0;
};

// Each list has one line a test.
struct Difference {
  std::string other_target;  // says how the two differ, if they do

  std::vector<std::string> new_failures;
  std::vector<std::string> new_forbidden_outcomes;  // in tests that already failed
  std::vector<std::string> no_longer_judged;        // passed or failed, and now does neither
  std::vector<std::string> fixes;
  std::vector<std::string> not_seen_again;  // on a device, where that is no fix
  std::vector<std::string> outcomes_gained;
  std::vector<std::string> outcomes_lost;
  std::vector<std::string> only_before;
  std::vector<std::string> only_after;

  std::uint64_t compared = 0;  // tests that are in both, and whose verdicts say something
  std::uint64_t compiled_in_both = 0;
  std::uint64_t compiled_differently = 0;
  Change barriers;
  Change waits;

  bool is_regression() const {
    return !new_failures.empty() || !new_forbidden_outcomes.empty() || !no_longer_judged.empty();
  }
  ExitStatus exit_status() const {
    if (is_regression()) return ExitStatus::failed;
    return compared == 0 ? ExitStatus::no_answer : ExitStatus::success;
  }
};

Difference compare(const Report& before, const Report& after);

// Long lists are cut short unless verbose.
std::string describe(const Difference& difference, bool verbose);

}  // namespace litmus::results
