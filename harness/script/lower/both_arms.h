// The search cannot follow a branch on a value that Vulkan leaves inexact or undefined. But if its
// arms only compute, it decides no access, and all that is lost is the values that they assign.
#pragma once

#include "litmus/operational/workload.h"

namespace litmus::script::lowering {

// Puts before each such branch a copy of its arms with selects for jumps, which runs in its place
// when the condition is not exact.
void take_both_arms(operational::Code& code);

}  // namespace litmus::script::lowering
