// What several commands share.
#pragma once

#include <cstdio>
#include <string_view>

#include "harness/cli/options.h"
#include "harness/select/selection.h"
#include "harness/target.h"

namespace litmus::cli {

// With no path and no --suite, `fallback`.
harness::Selection select_tests(const Options& options, generators::Suite fallback);

unsigned job_count(const Options& options);

// Standard output, unless a report is going there.
std::FILE* log_stream(const Options& options);

// Both throw if the text cannot be written, so that a full disk is not a success. A stream that
// is closed, or whose reader has left, is no error: nobody wants the text.
void say(std::FILE* stream, std::string_view text);
void flush(std::FILE* stream);

// One line on standard error.
void complain(std::string_view message);

}  // namespace litmus::cli
