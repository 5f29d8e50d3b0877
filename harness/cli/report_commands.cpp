// The commands that work on stored reports: report, merge and diff.
#include "harness/cli/commands.h"
#include "harness/cli/common.h"
#include "harness/cli/page_tools.h"
#include "results/diff.h"
#include "results/json.h"
#include "results/merge.h"
#include "results/run_log.h"

namespace litmus::cli {
namespace {

results::Summary write_out(const results::Report& report, const results::ReportPaths& paths,
                           bool verbose) {
  results::ReportFiles files(paths, page_tools());
  files.begin(report.heading.environment);
  results::RunLog log(report.heading.environment, verbose);
  std::FILE* const stream = log_stream(paths);
  for (const results::TestResult& result : report.tests) {
    files.add(result);
    say(stream, log.add(result));
  }
  files.commit(report.heading);
  say(stream, log.closing(files.groups(), report.heading.unmatched_baseline));
  return files.summary();
}

}  // namespace

results::ExitStatus report_command(const ReportOptions& options) {
  write_out(results::read_report(options.input), options.reports, options.verbose);
  return results::ExitStatus::success;
}

// It ends as the one run would have, so that it can be the CI job that gates.
results::ExitStatus merge_command(const MergeOptions& options) {
  std::vector<std::pair<std::string, results::Report>> shards;
  shards.reserve(options.shards.size());
  for (const std::string& path : options.shards)
    shards.emplace_back(path, results::read_report(path));
  return write_out(results::merge(std::move(shards)), options.reports, options.verbose)
      .exit_status_of_run();
}

results::ExitStatus diff_command(const DiffOptions& options) {
  const results::Difference difference = results::compare(
      results::read_report(options.inputs.at(0)), results::read_report(options.inputs.at(1)));
  say(stdout, results::describe(difference, options.verbose));
  return difference.exit_status();
}

}  // namespace litmus::cli
