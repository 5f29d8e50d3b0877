// From a test to its verdict on one target. Any number of threads may call these at once.
#pragma once

#include "harness/check.h"
#include "harness/judge/rerun.h"
#include "harness/judge/verdict.h"
#include "harness/select/selection.h"
#include "harness/target.h"

namespace litmus::harness {

// Whatever goes wrong is in the result.
results::TestResult run_test(const Target& target, const generators::Generated& generated,
                             Evidence evidence = Evidence::gather);
results::TestResult run_case(const Target& target, const Case& given,
                             Evidence evidence = Evidence::gather,
                             const SearchProgress& progress = {});

// The middle of run_test. It stops at the first module that gives no observation.
std::vector<Trial> run_trials(const Target& target, const Test& runnable,
                              std::span<const Variable> observed,
                              const decltype(Module::filter)& filter = {},
                              const GoesOn& goes_on = {});

// The module after the target's tool, if it has one.
Result<Module> transform(const Target& target, Module module);

}  // namespace litmus::harness
