// A script's launch, in words.
#pragma once

#include "harness/script/lower/lower_script.h"

namespace litmus::script {

// "2 workgroups of 64 invocations, in subgroups of 32", for each run.
std::string describe_launch(const Script& script, const Lowered& lowered);

// A line that says what the buffers held. None for Amber, whose script says so itself.
std::string describe_inputs(const Script& script);

// "lower --groups, ...", for a script that is past a limit.
std::string how_to_launch_less(const Script& script);

}  // namespace litmus::script
