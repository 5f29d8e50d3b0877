#include <fmt/format.h>

#include <atomic>
#include <chrono>

#include "generators/suite/random.h"
#include "harness/cli/bug_report.h"
#include "harness/cli/commands.h"
#include "harness/cli/common.h"
#include "harness/pipeline.h"
#include "harness/process/ordered_pool.h"
#include "results/run_log.h"
#include "results/text.h"

namespace litmus::cli {

// Far enough apart that two seeds never try the same program.
constexpr std::uint64_t programs_per_seed = 1'000'000'000;

results::ExitStatus fuzz_command(const FuzzOptions& options) {
  using Clock = std::chrono::steady_clock;
  require_unused_folder(options.out);
  const harness::Target target = harness::open_target(options.target);
  say(stdout,
      results::printable(fmt::format("Running random programs for up to {} s with {}.\n",
                                     options.seconds, describe_target(target.environment))));
  std::fflush(stdout);

  const auto deadline = Clock::now() + std::chrono::duration<double>(options.seconds);
  std::atomic<bool> found = false;
  const auto goes_on = [&] { return !found && Clock::now() < deadline; };
  results::RunLog log(target.environment, false);
  std::optional<std::pair<Test, results::TestResult>> failure;
  const auto finish = [&](const Test& test, const results::TestResult& result) {
    if (failure || result.status == results::Status::racy) return;
    say(stdout, log.add(result));
    if (result.status == results::Status::fail) failure.emplace(test, result);
  };

  harness::OrderedPool pool(job_count(options.jobs, options.target));
  for (std::uint64_t i = 0; i < options.most_tests.value_or(programs_per_seed) && goes_on(); ++i) {
    pool.submit([&, i]() -> harness::OrderedPool::Finish {
      if (!goes_on()) return [] {};
      Test test = generators::random_test(options.target.seed * programs_per_seed + i);
      results::TestResult result = run_test(target, {test});
      if (result.status == results::Status::fail) found = true;
      return [&, test = std::move(test), result = std::move(result)] { finish(test, result); };
    });
  }
  pool.finish_all();

  if (failure) shrink_and_report(failure->first, failure->second, target, options.out);
  say(stdout, log.closing());
  return log.summary().exit_status_of_run();
}

}  // namespace litmus::cli
