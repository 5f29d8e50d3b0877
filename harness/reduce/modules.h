// The shaders of a test one by one, for finding the one that a failure is in.
#pragma once

#include "harness/plan/plan.h"
#include "harness/target.h"

namespace litmus::harness {

// All that a run in that frame has, before any tool. Throws std::runtime_error if it has none.
std::vector<Module> modules_in(const std::optional<Frame>& frame, const Plan& plan,
                               const Target& target);

struct FailingModule {
  Module module;            // as the device was given it
  double per_dispatch = 0;  // forbidden outcomes
};

// Runs each on the target's device, a few times if need be, and takes the one that fails most.
std::optional<FailingModule> find_failing_module(const Plan& plan, const Target& target);

}  // namespace litmus::harness
