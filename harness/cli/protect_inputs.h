#pragma once

#include <string>
#include <vector>

namespace litmus::cli {

// Throws UsageError if a file that the command would write is one that it reads, under any name.
// A folder among the inputs stands for its tests, and `tool` is a --through command.
void protect_inputs(std::vector<std::string> inputs, std::string tool,
                    std::vector<std::string> outputs);

}  // namespace litmus::cli
