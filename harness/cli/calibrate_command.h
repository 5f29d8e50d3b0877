#pragma once

#include <optional>
#include <string>
#include <vector>

#include "results/result.h"

namespace litmus::cli {

inline constexpr double most_calibration_seconds = 300;

struct CalibrateOptions {
  std::string device = "agx";
  std::vector<std::string> globs;
  std::vector<std::string> excluded;
  std::optional<double> seconds;  // for all the probes
  std::uint64_t seed = 0;
  std::string out = "litmus-calibration.json";
};
results::ExitStatus calibrate_command(const CalibrateOptions& options);

}  // namespace litmus::cli
