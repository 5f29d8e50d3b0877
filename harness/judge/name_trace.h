// The interpreter knows only SIMD-groups and addresses. This puts the test's names in their place.
#pragma once

#include "harness/compile/compiler.h"
#include "harness/plan/plan.h"

namespace litmus::harness {

// "threadgroup 1 ... reads [0x1100000000] = 0" becomes "P1 ... reads x = 0". What belongs to no
// thread or location stays as it is.
Trace in_test_names(Trace trace, const Plan& plan, const Executable& code);

}  // namespace litmus::harness
