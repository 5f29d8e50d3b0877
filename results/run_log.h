// What a run says on the terminal, as text for the caller to print.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "results/claims.h"
#include "results/failure_groups.h"
#include "results/result.h"

namespace litmus::results {

class RunLog {
 public:
  RunLog(Environment environment, bool verbose);

  std::string opening(std::uint64_t tests) const;
  // Empty for a pass, and once enough of one kind have been shown, unless verbose.
  std::string add(const TestResult& result);
  // The handle of the smallest test in each group of new failures so far.
  std::vector<std::string> smallest_failures() const;
  // For one of those, once its blame has been found. Empty unless verbose.
  std::string add_blame(const TestResult& result);
  // Short enough to fit the last twenty lines of a CI log.
  std::string closing(const std::vector<std::string>& unmatched_baseline = {}) const;
  const Summary& summary() const { return summary_; }

 private:
  std::string counts() const;
  std::string skips_by_reason() const;
  std::string failures() const;
  std::string verdict() const;

  Environment environment_;
  bool verbose_;
  Summary summary_;
  FailureGroups groups_;
  std::map<std::string, std::string> blamed_;  // by handle
  std::string why_unblamed_;
  ClaimTally claims_;
  std::map<std::string, std::uint64_t> skips_;  // by reason
  std::array<std::uint64_t, all_statuses.size()> shown_{};
  std::string first_error_;
  std::string first_unexpected_pass_;
  std::string first_not_judged_;
  std::uint64_t not_judged_ = 0;
  std::uint64_t with_twin_ = 0;
  std::uint64_t confident_ = 0;
  std::uint64_t sampled_ = 0;
  std::uint64_t discarded_ = 0;
};

}  // namespace litmus::results
