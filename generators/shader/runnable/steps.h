// The steps of make_runnable, in the order in which it takes them.
#pragma once

#include "generators/shader/emit.h"

namespace litmus::generators {

// Renames the storage classes, if a shader cannot share one of them as the test does.
SkipReason choose_storage_classes(Test& test, std::vector<std::string>& changes);

SkipReason check_value_types(const Test& test);

// Leaves no jump that crosses a control barrier, but for those that a whole workgroup takes
// together.
SkipReason steer_round_control_barriers(Test& test);

// Its first resort, where the threads count alike. Otherwise it returns false and changes nothing.
// The test names no register from `unused` on.
bool keep_counted_jumps(std::span<Thread* const> workgroup, RegisterId unused);

// Its second. Leaves no such jump at all, or says why not and changes nothing.
SkipReason unroll_around_control_barriers(Thread& thread);

// Leaves every control barrier one instruction that its whole workgroup executes.
SkipReason align_control_barriers(Test& test);

// Makes each thread skip what follows once its registers have failed the filter.
void guard_assumptions(Test& test);

SkipReason check_spins_within_a_subgroup(const Test& test);

// Whether it may spin for ever when each subgroup runs its threads in turn, in that order.
bool may_hang_in_turn(const Test& test, const RoleOrder& order);

}  // namespace litmus::generators
