// The command line as data, so that only one file needs CLI11.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "generators/suite/suite.h"
#include "harness/target.h"
#include "results/report_files.h"

namespace litmus::cli {

// Each command reads the members that it has options for.
struct Options {
  std::vector<std::string> paths;
  std::string suite;
  std::vector<std::string> filters;
  harness::TargetOptions target;
  unsigned jobs = 0;  // 0: the default for the target
  bool verbose = false;
  bool asserts = false;

  results::ReportPaths reports;
  std::string shard;
  std::vector<std::string> baselines;
  std::vector<std::string> skips;
  std::vector<std::string> flakes;
  std::string journal;
  bool resume = false;

  bool no_chains = false;
  bool list = false;
  bool count = false;
  std::string emit;
  std::uint32_t role_order = 1;
  std::string out;
  double budget_seconds = 60;
  std::optional<std::uint64_t> most_tests;
};

}  // namespace litmus::cli
