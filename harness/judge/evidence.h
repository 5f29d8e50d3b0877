// Why a test failed. It costs more to find than the verdict does.
#pragma once

#include "harness/judge/verdict.h"
#include "harness/target.h"
#include "litmus/explain/explain.h"

namespace litmus::harness {

results::Graph graph_of(const Explanation& explanation);

// The failed result with the trace, the blamed pass and the forbidden cycle, or why one is missing.
results::TestResult with_evidence(results::TestResult result, const Target& target,
                                  const Plan& plan, std::span<const Trial> trials,
                                  const Verdict& verdict);

// And with the pass of Mesa's that is to blame, unless something else already is.
results::TestResult with_mesa_blame(results::TestResult result, const Target& target,
                                    const Plan& plan, std::span<const Trial> trials);

}  // namespace litmus::harness
