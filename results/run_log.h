// What a run says on the terminal, as text for the caller to print.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "results/failure_groups.h"
#include "results/result.h"

namespace litmus::results {

class RunLog {
 public:
  RunLog(Environment environment, bool verbose);

  std::string opening(std::uint64_t tests) const;
  // Empty for a pass, and once enough of one kind have been shown, unless verbose.
  std::string add(const TestResult& result);
  // Short enough to fit the last twenty lines of a CI log.
  std::string closing() const;
  const Summary& summary() const { return summary_; }

 private:
  std::string counts() const;
  std::string failures() const;
  std::string verdict() const;

  Environment environment_;
  bool verbose_;
  Summary summary_;
  FailureGroups groups_;
  std::array<std::uint64_t, all_statuses.size()> shown_{};
  std::string first_error_;
  std::string first_unexpected_pass_;
  std::uint64_t with_twin_ = 0;
  std::uint64_t confident_ = 0;
  std::uint64_t sampled_ = 0;
  std::uint64_t discarded_ = 0;
};

}  // namespace litmus::results
