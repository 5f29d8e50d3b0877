// The steps of make_runnable, in the order in which it takes them. Each may throw Unsupported.
#pragma once

#include "litmus/test.h"

namespace litmus::generators {

// Renames the storage classes, if a shader cannot share one of them as the test does.
std::vector<std::string> choose_storage_classes(Test& test);

// Leaves no jump that crosses a control barrier.
void unroll_around_control_barriers(Test& test);

// Leaves every control barrier one instruction that its whole workgroup executes.
void align_control_barriers(Test& test);

// Makes each thread skip what follows once its registers have failed the filter.
void guard_assumptions(Test& test);

void refuse_spins_within_a_subgroup(const Test& test);

}  // namespace litmus::generators
