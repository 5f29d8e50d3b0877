#pragma once

#include <string>

#include "litmus/test.h"
#include "results/result.h"

namespace litmus::cli {

// Why the test got this result, at length. For a pass, why its condition's outcome is forbidden.
std::string explain_result(const Test& test, const results::TestResult& result,
                           const results::Environment& environment);

}  // namespace litmus::cli
