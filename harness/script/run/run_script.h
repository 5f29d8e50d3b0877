// A script on a target, judged by what the model allows. Its library is litmus_script_run.
#pragma once

#include "harness/judge/rerun.h"
#include "harness/script/answer/answer.h"
#include "harness/target.h"

namespace litmus::script {

// Is given a failure of the target's.
using Blamer = std::function<results::TestResult(results::TestResult, const harness::Rerun&)>;

// Gives the name, status, reason, finding, trace and sightings. `answer` must be the script's, by
// the target's `chains`. A script in which the model found a fault is not run, and has that
// finding. Whatever goes wrong is in the result, and any number of threads may call this at once.
results::TestResult run_script(const harness::Target& target, const Script& script,
                               const Answer& answer, const Blamer& blamer = {});

// Script::runs[run] over the buffers as the script begins, for a compiler. It does not ask the
// model, so a growing buffer is only as long as its block needs.
Result<generators::Dispatch> dispatch_for(const Script& script, std::size_t run);

}  // namespace litmus::script
