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

// "--push or --buffer 0:2=...", for the push constants and uniform buffers that hold only zeros.
// Nothing if there are none, or if the file sets its own inputs.
std::string options_for_zero_parameters(const Script& script);

// "give other inputs with --push or --buffer".
std::string how_to_give_inputs(const Script& script);

}  // namespace litmus::script
