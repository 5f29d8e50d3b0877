// One test's result as text.
#pragma once

#include <string>

#include "results/result.h"

namespace litmus::results {

// "fail: forbidden outcome P1:r0=1 P1:r1=0".
std::string describe_verdict(const TestResult& result);

// The events, then the argument.
std::string describe_graph(const Graph& graph);

std::string describe_blame(const TestResult& result);  // with its exhibits
// The cycle, the trace and the blamed pass, as far as the result has them.
std::string describe_evidence(const TestResult& result);

// In litmus7's layout, with a star on each forbidden state.
std::string describe_histogram(const TestResult& result, const Environment& environment = {});

}  // namespace litmus::results
