// A test that has failed, to be judged again with something else in the place of its target.
#pragma once

#include <functional>

#include "harness/execute/executor.h"

namespace litmus::harness {

// The trace, the cycle and the blamed pass cost more than the verdict does, and blame among Mesa's
// passes costs most.
enum class Evidence : std::uint8_t { leave_out, gather, with_mesa_blame };

// `shader` counts the test's dispatches from 0.
using Observer = std::function<Result<Observation>(std::size_t shader, const Module& module)>;
// Nothing for a pass.
using Rerun = std::function<std::optional<Finding>(const Observer& observer)>;

}  // namespace litmus::harness
