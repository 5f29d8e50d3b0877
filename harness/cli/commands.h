#pragma once

#include "harness/cli/options.h"
#include "results/result.h"

namespace litmus::cli {

results::ExitStatus run_command(const Options& options);
results::ExitStatus check_command(const Options& options);
results::ExitStatus gen_command(const Options& options);
results::ExitStatus compile_command(const Options& options);
results::ExitStatus explain_command(const Options& options);
results::ExitStatus shrink_command(const Options& options);
results::ExitStatus fuzz_command(const Options& options);
results::ExitStatus devices_command(const Options& options);
results::ExitStatus tune_command(const Options& options);
results::ExitStatus mutants_command(const Options& options);
results::ExitStatus report_command(const Options& options);
results::ExitStatus merge_command(const Options& options);
results::ExitStatus diff_command(const Options& options);

}  // namespace litmus::cli
