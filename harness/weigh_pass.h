#pragma once

#include "harness/plan/plan.h"
#include "harness/target.h"

namespace litmus::harness {

// A pass stands only if every guarded access ran. On a device, the test's twin then says what it is
// worth. Either may take a run of its own.
results::TestResult weigh_pass(results::TestResult result, const Target& target, const Plan& plan,
                               const Histogram& seen, const std::string& twin);

}  // namespace litmus::harness
