#pragma once

#include <string>
#include <vector>

#include "harness/select/selection.h"

namespace litmus::cli {

// Throws UsageError if a file that the command would write is one that it reads, under any name.
// A folder among the inputs stands for its tests, a shader for what it includes too, and `tool` is
// a --through command.
void protect_inputs(const harness::SelectionOptions& named, std::string tool,
                    std::vector<std::string> outputs);

}  // namespace litmus::cli
