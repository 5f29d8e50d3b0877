// How long a run on a device will take, from the time that it needs to compile a few of the tests.
#pragma once

#include <chrono>
#include <span>

#include "harness/select/selection.h"
#include "harness/target.h"

namespace litmus::harness {

// `whole_time` is what a test is given unless the target is paced.
std::chrono::duration<double> estimate_run(const Target& target, std::span<const Case> cases,
                                           std::chrono::duration<double> whole_time, unsigned jobs);

}  // namespace litmus::harness
