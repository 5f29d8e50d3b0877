// What the modules of a test did, set against what the model allows.
#pragma once

#include <span>

#include "harness/execute/executor.h"
#include "harness/judge/ir_model/ir_model.h"
#include "harness/plan/plan.h"
#include "results/result.h"

namespace litmus::harness {

// One module's way through the pipeline. A step that had no result passes its reason on.
struct Trial {
  Result<Module> module;
  Result<Compiled> compiled;
  Result<Observation> observation;
};

// All that the trials saw. Of their faults it has the first, unless a later says more than a hang.
Observation sum_of(std::span<const Trial> trials);

// A forbidden outcome, or else broken code.
std::optional<Finding> failure_in(const Plan& plan, const Observation& seen);

ir_model::Promise promise_of(const Plan& plan);

struct Verdict {
  std::optional<Finding> finding;  // none for a pass
  // A machine can hide a fault by being stronger than it has to be. So the model also judges the
  // program on its way there: a tool's output, and the compiler's stages.
  std::optional<Finding> in_model;
  std::optional<Observation> seen;  // none if the run stopped short of any failure
};

Verdict judge(const Plan& plan, std::span<const Trial> trials);

// The result with the verdict, the states and the machine code's figures.
results::TestResult with_verdict(results::TestResult result, const Plan& plan,
                                 std::span<const Trial> trials, const Verdict& verdict);

}  // namespace litmus::harness
