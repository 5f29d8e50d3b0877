// The values that each written word can end with, short enough to read.
#pragma once

#include "harness/script/lower/lower_script.h"
#include "litmus/operational/explore.h"

namespace litmus::script {

// For each buffer that was written, up to `most_lines` such as "sums[0] to sums[63] = 0 each", and
// then a count of the words left out. `endings` are those of the last dispatch.
std::vector<std::string> describe_endings(const Script& script, const Lowered& lowered,
                                          const std::vector<operational::Contents>& endings,
                                          std::size_t most_lines);

}  // namespace litmus::script
