// The commands that look into one test: explain and shrink.
#include "harness/cli/bug_report.h"
#include "harness/cli/commands.h"
#include "harness/cli/common.h"
#include "harness/cli/explanation.h"
#include "harness/pipeline.h"
#include "litmus/format/format.h"
#include "results/claims.h"
#include "results/test_text.h"
#include "results/text.h"

namespace litmus::cli {

results::ExitStatus explain_command(const ExplainOptions& options) {
  const harness::Case given = harness::Case::named(options.test);
  const Test test = given.load().test;
  const harness::Target target = harness::open_target(options.target);
  results::TestResult result = run_case(target, given);
  say(stdout, results::printable(write_litmus(test)) + '\n' +
                  explain_result(test, result, target.environment));
  if (options.asserts) {
    results::assert_claims(result);
    say(stdout, results::printable("\nWith --assert:\n" + describe_verdict(result) + '\n'));
  }

  results::Summary summary;
  summary.add(result);
  return summary.exit_status_of_check();
}

results::ExitStatus shrink_command(const ShrinkOptions& options) {
  require_unused_folder(options.out);
  const Test test = harness::Case::named(options.test).load().test;
  const harness::Target target = harness::open_target(options.target);
  const results::TestResult result = run_test(target, {test});
  if (result.status != results::Status::fail) {
    throw std::runtime_error("there is no failure to shrink; the result is " +
                             describe_verdict(result));
  }
  shrink_and_report(test, result, target, options.out);
  return results::ExitStatus::success;
}

}  // namespace litmus::cli
