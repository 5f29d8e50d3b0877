#pragma once

#include <string>
#include <utility>
#include <vector>

#include "results/result.h"

namespace litmus::results {

// The report that one run would have given, from each shard's file name and report. Throws
// BadInput if a shard is missing or repeated, or is from another run.
Report merge(std::vector<std::pair<std::string, Report>> shards);

}  // namespace litmus::results
