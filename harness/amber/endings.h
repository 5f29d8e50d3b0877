// What the model lets a shader leave in memory, as checks that Amber can make.
#pragma once

#include "harness/amber/experiment.h"
#include "harness/script/run/allowed.h"

namespace litmus::amber {

// Adds the checks that follow that run to its step. Returns how many scalars they leave out, though
// the model says something of them.
std::size_t add_checks(Experiment& experiment, std::uint32_t run, const script::Answer& answer,
                       const script::Allowed& allowed);

}  // namespace litmus::amber
