#include <fmt/core.h>

#include "harness/cli/bug_report.h"
#include "harness/cli/commands.h"
#include "harness/pipeline.h"
#include "results/test_text.h"

namespace litmus::cli {

results::ExitStatus shrink_command(const ShrinkOptions& options) {
  require_unused_folder(options.out);
  const harness::Case given = harness::Case::named(options.test);
  if (given.read_script) {
    throw harness::UsageError(
        fmt::format("{} is a shader, and shrink needs a litmus test; narrow it down by editing {}, "
                    "and export it "
                    "with `litmus compile --emit amber`",
                    options.test, given.is_generated_shader() ? "its name" : "it"));
  }
  const Test test = given.load().test;
  const harness::Target target = harness::open_target(options.target);
  const harness::Failure failure = look_for_failure(target, test);
  if (!failure.exists()) {
    throw std::runtime_error("there is no failure to shrink; the result is " +
                             describe_verdict(failure.result));
  }
  write_bug_report(test, reduce(target, failure), target, options.target, options.out);
  return results::ExitStatus::success;
}

}  // namespace litmus::cli
