// What several commands share.
#pragma once

#include <cstdio>
#include <string_view>

#include "harness/cli/commands.h"

namespace litmus::cli {

unsigned job_count(Jobs given, const harness::TargetOptions& target = {});

// Standard output, unless a report is going there.
std::FILE* log_stream(const results::ReportPaths& reports);

// Both throw if the text cannot be written, so that a full disk is not a success. A stream that
// is closed, or whose reader has left, is no error: nobody wants the text.
void say(std::FILE* stream, std::string_view text);
void flush(std::FILE* stream);

// One line on standard error.
void complain(std::string_view message);

}  // namespace litmus::cli
