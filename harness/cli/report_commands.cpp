// The commands that work on stored reports: report, merge and diff.
#include "harness/cli/commands.h"
#include "harness/cli/common.h"
#include "results/diff.h"
#include "results/json.h"
#include "results/merge.h"
#include "results/run_log.h"

namespace litmus::cli {
namespace {

results::Summary write_out(const results::Report& report, const Options& options) {
  results::ReportFiles files(options.reports);
  results::RunLog log(report.heading.environment, options.verbose);
  std::FILE* const stream = log_stream(options);
  for (const results::TestResult& result : report.tests) {
    files.add(result);
    say(stream, log.add(result));
  }
  files.commit(report.heading);
  say(stream, log.closing(report.heading.unmatched_baseline));
  return files.summary();
}

}  // namespace

results::ExitStatus report_command(const Options& options) {
  write_out(results::read_report(options.paths.at(0)), options);
  return results::ExitStatus::success;
}

// It ends as the one run would have, so that it can be the CI job that gates.
results::ExitStatus merge_command(const Options& options) {
  std::vector<std::pair<std::string, results::Report>> shards;
  shards.reserve(options.paths.size());
  for (const std::string& path : options.paths)
    shards.emplace_back(path, results::read_report(path));
  return write_out(results::merge(std::move(shards)), options).exit_status_of_run();
}

results::ExitStatus diff_command(const Options& options) {
  const results::Difference difference = results::compare(
      results::read_report(options.paths.at(0)), results::read_report(options.paths.at(1)));
  say(stdout, results::describe(difference, options.verbose));
  return difference.exit_status();
}

}  // namespace litmus::cli
