// What the model lets a shader leave in memory, as checks that Amber can make.
#pragma once

#include "harness/amber/experiment.h"
#include "harness/script/run/allowed.h"

namespace litmus::amber {

struct Coverage {
  bool checks_a_write = false;  // and not only that the rest of memory is as it was
  std::size_t left_out = 0;     // scalars, though the model says something of them
};

// Adds the checks that follow that run to its step.
Coverage add_checks(Experiment& experiment, std::uint32_t run, const script::Answer& answer,
                    const script::Allowed& allowed);

}  // namespace litmus::amber
