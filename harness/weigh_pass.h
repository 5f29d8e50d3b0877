#pragma once

#include "harness/plan/plan.h"
#include "harness/target.h"

namespace litmus::harness {

// A pass stands only if every guarded access ran, which may take a run of its own to show.
results::TestResult weigh_pass(results::TestResult result, const Target& target, const Plan& plan,
                               const Histogram& seen, const GoesOn& goes_on);

// A twin's result, with the count of the weak outcomes in it.
TwinRun twin_run_from(results::TestResult result, const Test& twin);

// On a device, the twin says what a pass is worth.
results::TestResult with_twin(results::TestResult pass, const TwinRun& twin);

}  // namespace litmus::harness
