#pragma once

#include <string>

#include "harness/run/selection.h"
#include "litmus/model/analysis.h"
#include "results/result.h"

namespace litmus::harness {

struct Checked {
  results::TestResult result;
  std::string text;  // in herd7's layout; empty when there is no answer
};

// The model alone.
Checked check(const Case& given, const ModelOptions& options);

// What `work` throws becomes the result's status, so that one bad test never ends a run.
void catching_into(results::TestResult& result, const std::function<void()>& work);

// Loads a test into a new result and lets `work` fill that in.
results::TestResult with_loaded(
    const Case& given,
    const std::function<void(const generators::Generated&, results::TestResult&)>& work);

}  // namespace litmus::harness
