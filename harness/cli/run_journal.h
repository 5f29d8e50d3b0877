#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "harness/cli/commands.h"
#include "results/journal.h"
#include "results/result.h"

namespace litmus::cli {

// --journal, else a path beside the first report that is a file, else empty.
std::string named_journal(const RunOptions& options);

// The journal of this run: the named one, else one in the temporary folder. Null only when that
// last one cannot be had.
std::unique_ptr<results::Journal> open_journal(const RunOptions& options,
                                               const results::Environment& environment,
                                               const results::Shard& shard);

// From here on, Ctrl-C says how to go on.
void mention_resume_when_interrupted();

}  // namespace litmus::cli
