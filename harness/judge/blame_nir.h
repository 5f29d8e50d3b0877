// Which of Mesa's passes lets a failure in. docs/blame.md has the rules.
#pragma once

#include "harness/judge/rerun.h"
#include "results/result.h"

namespace litmus::harness {

// The failed result with its blame and exhibits. It is unchanged if the compiler has no NIR.
results::TestResult with_nir_blame(results::TestResult result, Compiler& compiler,
                                   const Rerun& rerun);

}  // namespace litmus::harness
