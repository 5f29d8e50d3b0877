#pragma once

#include <string>

#include "harness/target.h"

namespace litmus::cli {

// Throws UsageError if --out already holds something, before any time is spent.
void require_unused_folder(const std::string& folder);

// Cuts a failing test down while it still fails and is race-free, writes a folder for a bug
// report (`out`, or a new one if that is empty), and says so.
void shrink_and_report(const Test& failing, const results::TestResult& failure,
                       const harness::Target& target, const std::string& out);

// The second half of that, for a test that is cut down already. `result` is that of `shrunk`.
void report_shrunk(const Test& failing, const Test& shrunk, const results::TestResult& result,
                   const harness::Target& target, const std::string& out);

}  // namespace litmus::cli
