// One random execution under the rules in docs/interpreter.md, for a launch too large to search.
#pragma once

#include <optional>

#include "compiler/agx/launch.h"
#include "harness/execute/interpreter/rules.h"
#include "litmus/finding.h"

namespace litmus::interpreter {

struct Chance {
  std::uint64_t seed = 0;
  std::optional<Rule> broken;  // plays a GPU that does not keep this rule
};

// Leaves the final memory in the launch, or returns what is wrong with the code. Throws Undecided
// as explore() does, and CutOff if the code does not end.
std::optional<Finding> run_once(agx::Launch& launch, const Chance& chance);

}  // namespace litmus::interpreter
