// A script's launch, in words.
#pragma once

#include "harness/script/lower/lower_script.h"

namespace litmus::script {

// "2 workgroups of 64 invocations, in subgroups of 32", for each run.
std::string describe_launch(const Script& script, const Lowered& lowered);

// Lines that say what the buffers held, unless an Amber script says so itself, and what was
// assumed.
std::string describe_inputs(const Script& script);

// "lower --groups, ...", for a script that is past a limit.
std::string how_to_launch_less(const Script& script);

}  // namespace litmus::script
