#include <fmt/format.h>

#include "harness/check.h"
#include "harness/cli/commands.h"
#include "harness/cli/common.h"
#include "harness/cli/page_tools.h"
#include "harness/cli/progress.h"
#include "harness/process/ordered_pool.h"
#include "results/claims.h"
#include "results/herd_log.h"
#include "results/test_text.h"
#include "results/text.h"

namespace litmus::cli {

results::ExitStatus check_command(const CheckOptions& options) {
  if (options.tests.paths.empty() && !options.tests.suite) {
    throw harness::UsageError("check needs a file, a folder, a test's name or --suite");
  }
  const harness::Selection selection(options.tests);
  const ModelOptions model{.chains = !options.no_chains};
  results::ReportFiles reports(options.reports, page_tools());
  std::FILE* const stream = log_stream(options.reports);
  results::ClaimTally claims;
  results::HerdLog herd;
  std::uint64_t unmet_expectations = 0;
  Progress progress(0);

  // Standard output is for herd's tools to read, so all else goes to standard error.
  const auto report = [&](const harness::Checked& checked) {
    results::TestResult result = checked.result;
    if (result.status == results::Status::fail && !result.is_shader) ++unmet_expectations;
    if (options.asserts) results::assert_claims(result);
    reports.add(result);
    claims.add(result);
    progress.clear();
    say(stream, herd.entry(checked.result) + results::hidden_from_herd(checked.text));
    if (result.unreadable) {
      complain(result.reason);
    } else if (checked.text.empty() || result.status != checked.result.status) {
      complain(result.handle() + ": " + describe_verdict(result));
    }
    progress.advance(result.alarming());
  };
  harness::OrderedPool pool(job_count(options.jobs));
  selection.for_each([&](const harness::Case& each) {
    pool.submit([&, each] {
      return [&, checked = harness::check(each, model, progress.of_search(each.handle))] {
        report(checked);
      };
    });
  });
  pool.finish_all();

  const results::Summary& summary = reports.summary();
  if (summary.total() == 0) throw harness::UsageError("no litmus test or shader was selected");
  reports.commit({.environment = {.device = "model",
                                  .version = std::string(harness::version()),
                                  .chains = model.chains,
                                  .asserts = options.asserts,
                                  .launch = options.tests.launch.as_arguments()}});
  flush(stream);
  say(stderr, claims.describe());
  if (unmet_expectations != 0) {
    complain(fmt::format("litmus: an expectation does not hold in {}",
                         results::counted(unmet_expectations, "test")));
  }
  return summary.exit_status_of_check();
}

}  // namespace litmus::cli
