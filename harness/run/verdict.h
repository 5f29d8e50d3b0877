// What a target saw, set against what the model allows.
#pragma once

#include "harness/run/audit.h"
#include "harness/run/prediction.h"
#include "harness/target.h"
#include "results/result.h"

namespace litmus::harness {

// Sets the status, the reason and the states of a result that record_analysis has filled in.
void record_verdict(const Test& test, const Prediction& prediction, const Observation& observation,
                    const Audit& audit, results::TestResult& result);

// Adds to a failed result the forbidden cycle, the trace and the blamed pass.
void record_evidence(const Prediction& prediction, const Observation& observation,
                     const Audit& audit, results::TestResult& result);

}  // namespace litmus::harness
