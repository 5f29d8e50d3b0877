// Whether a suite can see a fault that is known to be there.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "compiler/mutants/mutants.h"
#include "harness/select/selection.h"
#include "results/result.h"

namespace litmus::harness {

struct Hunt {
  std::uint64_t kills = 0;
  std::optional<results::TestResult> first_kill;
};

// The tests in an order that meets every family early.
std::vector<Case> hunting_order(const Selection& selection);

// A kill is a test that fails with the mutant and passes without it. An error is not one.
Hunt hunt(const compiler::Mutant& mutant, const std::vector<Case>& tests, std::uint64_t most_kills);

}  // namespace litmus::harness
