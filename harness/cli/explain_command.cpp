#include "harness/cli/commands.h"
#include "harness/cli/common.h"
#include "harness/cli/explanation.h"
#include "litmus/format/format.h"
#include "results/text.h"

namespace litmus::cli {

results::ExitStatus explain_command(const Options& options) {
  const harness::Case given = harness::Case::named(options.paths.at(0));
  const Test test = given.load().test;
  harness::Setup setup(options.target);
  const results::TestResult result = setup.judge().judge(given);
  say(stdout, results::printable(write_litmus(test)) + '\n' +
                  explain_result(test, result, setup.environment()));

  results::Summary summary;
  summary.add(result);
  return summary.exit_status_of_check();
}

}  // namespace litmus::cli
