#pragma once

#include <span>
#include <string>

#include "harness/script/script.h"

namespace litmus::script {

// "    14 | sums[i] += sums[i - step];" for each "scan.comp:14". Only the script's own files are
// opened: one that a module merely names may be stale, or no source at all.
std::string quote_lines(const Script& script, std::span<const std::string> lines);

}  // namespace litmus::script
