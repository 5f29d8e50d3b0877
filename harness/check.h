#pragma once

#include <string>

#include "harness/select/selection.h"
#include "litmus/model/analysis.h"
#include "results/result.h"

namespace litmus::harness {

struct Checked {
  results::TestResult result;
  std::string text;  // in herd7's layout; empty when there is no answer
};

// The model alone.
Checked check(const Case& given, const ModelOptions& options);

}  // namespace litmus::harness
