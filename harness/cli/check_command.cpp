#include <fmt/format.h>

#include "harness/cli/commands.h"
#include "harness/cli/common.h"
#include "harness/run/check.h"
#include "harness/run/ordered_pool.h"
#include "results/text.h"

namespace litmus::cli {

results::ExitStatus check_command(const Options& options) {
  if (options.paths.empty() && options.suite.empty()) {
    throw harness::UsageError("check needs a file, a folder, a test's name or --suite");
  }
  const harness::Selection selection = select_tests(options, generators::Suite::smoke);
  const ModelOptions model{.chains = !options.no_chains};
  results::ReportFiles reports(options.reports);
  std::FILE* const stream = log_stream(options);

  const auto report = [&](const harness::Checked& checked) {
    const results::TestResult& result = checked.result;
    reports.add(result);
    if (checked.text.empty()) {
      complain(result.unreadable ? result.reason : result.handle() + ": error: " + result.reason);
    } else {
      say(stream, checked.text);
    }
  };
  harness::OrderedPool pool(job_count(options));
  selection.for_each([&](const harness::Case& each) {
    pool.submit(
        [&, each] { return [&, checked = harness::check(each, model)] { report(checked); }; });
  });
  pool.finish_all();

  const results::Summary& summary = reports.summary();
  if (summary.total() == 0) throw harness::UsageError("no .litmus or .test file was selected");
  reports.commit(
      {.environment = {
           .device = "model", .version = std::string(harness::version()), .chains = model.chains}});
  if (summary.alarms() != 0) {
    complain(fmt::format("litmus: an expectation does not hold in {}",
                         results::counted(summary.alarms(), "test")));
  }
  return summary.exit_status_of_check();
}

}  // namespace litmus::cli
