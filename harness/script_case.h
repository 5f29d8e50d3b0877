// A user's shader or Amber script, from its file to its result.
#pragma once

#include "harness/check.h"
#include "harness/judge/rerun.h"
#include "harness/script/answer/answer.h"
#include "harness/target.h"

namespace litmus::harness {

// The text is the model's answer, and whatever goes wrong is in the result.
Checked check_script(const Case& given, const script::AnswerOptions& options);
// The target decides whether there are chains.
Checked run_script_case(const Target& target, const Case& given, script::AnswerOptions options,
                        Evidence evidence = Evidence::gather);

}  // namespace litmus::harness
