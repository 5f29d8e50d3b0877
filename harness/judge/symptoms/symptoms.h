// What happened to the code of a test that fails, as TestResult::symptoms has it. Each is a change
// that can be seen and that could cause a failure, which is short of proof that it caused this one.
#pragma once

#include "harness/judge/verdict.h"
#include "harness/script/answer/answer.h"
#include "harness/target.h"

namespace litmus::harness {

// Both are empty where the code cannot be seen, as on a device, or cannot be followed.
std::vector<std::string> symptoms_of(const Target& target, const Plan& plan,
                                     std::span<const Trial> trials, const Verdict& verdict);
std::vector<std::string> symptoms_of(const Target& target, const script::Script& script,
                                     const script::Answer& answer, Finding::Stage stage);

}  // namespace litmus::harness
