#pragma once

#include <optional>
#include <string>

#include "harness/run/prediction.h"
#include "harness/target.h"

namespace litmus::harness {

// An access under a branch that, going by the outcomes seen, no execution performed. A sample of
// executions that never reached it says nothing about it.
std::optional<std::string> access_never_run(const Prediction& prediction,
                                            const Observation& observation);

}  // namespace litmus::harness
