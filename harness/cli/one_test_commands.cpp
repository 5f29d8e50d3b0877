// The commands that look into one test: explain and shrink.
#include <fmt/core.h>

#include "generators/suite/shaders.h"
#include "harness/cli/bug_report.h"
#include "harness/cli/commands.h"
#include "harness/cli/common.h"
#include "harness/cli/explanation.h"
#include "harness/cli/progress.h"
#include "harness/pipeline.h"
#include "harness/script_case.h"
#include "litmus/format/format.h"
#include "results/claims.h"
#include "results/test_text.h"
#include "results/text.h"

namespace litmus::cli {
namespace {

results::TestResult explain_script(const harness::Case& given, const ExplainOptions& options) {
  given.read_script();  // an unreadable file outranks a target that cannot be loaded
  const harness::Target target = harness::open_target(options.target);
  Progress progress(0);
  auto [result, answer] = run_script_case(
      target, given, {.progress = progress.of_search(given.handle), .detail = script::Detail::full},
      harness::Evidence::with_mesa_blame);
  progress.clear();
  if (given.is_generated_shader())
    say(stdout, generators::generate_shader(given.handle).value().amber + '\n');
  const std::string evidence = describe_evidence(result);
  say(stdout, answer + results::printable(fmt::format(
                           "With {}:\n{}\n{}{}", describe_target(target.environment),
                           describe_verdict(result), evidence.empty() ? "" : "\n", evidence)));
  return result;
}

results::TestResult explain_test(const harness::Case& given, const ExplainOptions& options) {
  const Test test = given.load().test;
  const harness::Target target = harness::open_target(options.target);
  results::TestResult result = run_case(target, given, harness::Evidence::with_mesa_blame);
  say(stdout, results::printable(write_litmus(test)) + '\n' +
                  explain_result(test, result, target.environment));
  if (options.asserts) {
    results::assert_claims(result);
    say(stdout, results::printable("\nWith --assert:\n" + describe_verdict(result) + '\n'));
  }
  return result;
}

}  // namespace

results::ExitStatus explain_command(const ExplainOptions& options) {
  const harness::Case given = harness::Case::named(options.test, options.launch);
  harness::require_use_for(options.launch, {&given, 1});
  results::Summary summary;
  summary.add(given.read_script ? explain_script(given, options) : explain_test(given, options));
  return summary.exit_status_of_check();
}

results::ExitStatus shrink_command(const ShrinkOptions& options) {
  require_unused_folder(options.out);
  const harness::Case given = harness::Case::named(options.test);
  if (given.is_generated_shader()) {
    throw harness::UsageError(options.test +
                              " is a shader, and shrink needs a litmus test; narrow it down by "
                              "editing its name, and export it with `litmus compile --emit amber`");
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
