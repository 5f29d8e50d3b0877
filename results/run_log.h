// What a run says on the terminal, as text for the caller to print.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "results/claims.h"
#include "results/failure_groups.h"
#include "results/herd_log.h"
#include "results/result.h"

namespace litmus::results {

struct Forecast {
  std::optional<std::chrono::duration<double>> length;  // of a run of every test
  std::optional<std::chrono::duration<double>> budget;
};

class RunLog {
 public:
  RunLog(Environment environment, bool verbose);

  std::string opening(std::uint64_t tests, const Forecast& forecast = {}) const;
  // In the order of the selection, so that every shard's verbose log names a test as `check` does.
  void reserve_name(const Test& test);
  // Empty for a pass, and once enough of one kind have been shown, unless verbose.
  std::string add(const TestResult& result);
  // For the smallest test of a group, once its blame has been found. Empty unless verbose.
  std::string add_blame(const TestResult& result);
  // It ends with the new failures, since the last lines of a CI log are the ones that are read.
  std::string closing(std::span<const FailureGroup> groups = {},
                      const std::vector<std::string>& unmatched_baseline = {}) const;
  const Summary& summary() const { return summary_; }

 private:
  std::string counts() const;
  std::string skips_by_reason() const;
  std::string describe(const FailureGroup& group) const;
  std::string listed(std::span<const FailureGroup> groups) const;
  std::string failures(std::span<const FailureGroup> groups) const;
  std::string verdict() const;

  Environment environment_;
  bool verbose_;
  Summary summary_;
  std::string why_unblamed_;
  ClaimTally claims_;
  HerdLog herd_;
  std::map<std::string, std::uint64_t> skips_;  // by reason
  std::array<std::uint64_t, all_statuses.size()> shown_{};
  std::string first_unexpected_pass_;
  std::string first_not_judged_;
  std::uint64_t not_judged_ = 0;
  std::uint64_t out_of_budget_ = 0;
  std::uint64_t sampled_ = 0;
  std::uint64_t discarded_ = 0;
  std::uint64_t partly_checked_ = 0;
};

}  // namespace litmus::results
