#pragma once

#include <string>

#include "harness/select/selection.h"
#include "litmus/model/analysis.h"
#include "results/result.h"

namespace litmus::harness {

struct Checked {
  results::TestResult result;
  std::string text;  // for a litmus test, what follows its entry in the log; empty with no answer
};

// Called often while a script is searched, with the share of the allowed work that has been used.
using SearchProgress = std::function<void(double)>;

// The model alone.
Checked check(const Case& given, const ModelOptions& options, const SearchProgress& progress = {});

}  // namespace litmus::harness
