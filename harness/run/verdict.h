// What a target saw, set against what the model allows.
#pragma once

#include "harness/run/audit.h"
#include "harness/run/prediction.h"
#include "harness/target.h"
#include "litmus/explain/explain.h"
#include "results/result.h"

namespace litmus::harness {

// Whether what has been seen so far fails the test, whatever else there is to see.
bool shows_failure(const Prediction& prediction, const Observation& observation,
                   const Audit& audit);

// Sets the status, the reason and the states of a result that record_analysis has filled in.
void record_verdict(const Test& test, const Prediction& prediction, const Observation& observation,
                    const Audit& audit, results::TestResult& result);

results::Graph graph_of(const Explanation& explanation);

// Adds to a failed result the forbidden cycle, the trace and the blamed pass, or why one is
// missing.
void record_evidence(const Prediction& prediction, const Observation& observation,
                     const Audit& audit, results::TestResult& result);

}  // namespace litmus::harness
