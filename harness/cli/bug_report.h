#pragma once

#include <string>

#include "harness/reduce/failure.h"

namespace litmus::cli {

// Throws UsageError if --out already holds something, before any time is spent.
void require_unused_folder(const std::string& folder);

// Writes the folder for a bug report (`out`, or a new one if that is empty), and says so.
// `reduced` was cut down from `original`, on the target that `options` opened.
void write_bug_report(const Test& original, const harness::Failure& reduced,
                      const harness::Target& target, const harness::TargetOptions& options,
                      const std::string& out);

}  // namespace litmus::cli
