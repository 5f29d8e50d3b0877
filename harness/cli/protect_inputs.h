#pragma once

#include "harness/cli/options.h"

namespace litmus::cli {

// Throws UsageError if a file that the command would write is one that it reads, under any name.
void protect_inputs(const Options& options);

}  // namespace litmus::cli
