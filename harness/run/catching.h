#pragma once

#include <functional>

#include "harness/run/selection.h"
#include "results/result.h"

namespace litmus::harness {

// What `work` throws becomes the result's status, so that one bad test never ends a run.
void catching_into(results::TestResult& result, const std::function<void()>& work);

// Loads a test into a new result and lets `work` fill that in.
results::TestResult with_loaded(
    const Case& given,
    const std::function<void(const generators::Generated&, results::TestResult&)>& work);

}  // namespace litmus::harness
