#include <fmt/format.h>

#include <array>
#include <atomic>
#include <chrono>

#include "generators/suite/random.h"
#include "generators/suite/shaders.h"
#include "harness/cli/bug_report.h"
#include "harness/cli/commands.h"
#include "harness/cli/common.h"
#include "harness/fuzz/known_causes.h"
#include "harness/pipeline.h"
#include "harness/process/ordered_pool.h"
#include "results/baseline.h"
#include "results/run_log.h"
#include "results/text.h"

namespace litmus::cli {
namespace {

using results::Standing;
using results::Status;
using results::TestResult;

// Far enough apart that two seeds never try the same program.
constexpr std::uint64_t programs_per_seed = 1'000'000'000;

// The kinds take turns. A shader of real size costs many times what the others do.
harness::Case nth_program(std::uint64_t seed, std::uint64_t n) {
  using enum generators::RandomKind;
  constexpr std::array kinds{mixed, atomics, mixed, rounds};
  constexpr std::uint64_t programs_per_shader = 10;
  const std::uint64_t number = seed * programs_per_seed + n;
  if (n % programs_per_shader == programs_per_shader - 2)
    return harness::Case::named(generators::random_shader_name(number));
  return {generators::random_name(number, kinds.at(n % kinds.size()))};
}

// Takes the results in order, up to the first failure that no baseline accounts for.
class FuzzRun {
 public:
  explicit FuzzRun(const FuzzOptions& options)
      : options_(options),
        baseline_(results::read_lists(options.baselines)),
        target_(harness::open_target(options.target)) {}

  const harness::Target& target() const { return target_; }
  bool has_failed() const { return has_failed_; }

  void add(const harness::Case& program, TestResult result) {
    if (has_failed_ || result.status == Status::racy) return;
    if (baseline_.standing_of(result, false) == Standing::known_failure) {
      result.standing = Standing::known_failure;
    } else if (result.status == Status::fail) {
      weigh_failure(program, result);
    }
    groups_.add(result);
    say(stdout, log_.add(result));
  }

  results::ExitStatus finish() {
    for (const auto& [name, count] : known_) {
      say(stdout, results::printable(fmt::format("{} failed like {}\n",
                                                 results::counted(count, "program"), name)));
    }
    if (essence_) {
      write_bug_report(*failing_, {essence_->test, essence_->result}, target_, options_.target,
                       options_.out);
      say(stdout,
          fmt::format("No listed test fails like it. To go on past its cause, list `{},Fail`.\n",
                      failing_->name));
    } else if (failing_) {
      write_bug_report(*failing_, reduce(target_, {*failing_, failure_}), target_, options_.target,
                       options_.out);
    }
    say(stdout, log_.closing(groups_.find().groups));
    return log_.summary().exit_status_of_run();
  }

 private:
  void weigh_failure(const harness::Case& program, TestResult& result) {
    const auto is_known = [&](const std::optional<std::string>& listed) {
      if (!listed) return false;
      ++known_[*listed];
      result.standing = Standing::known_failure;
      return true;
    };
    // A shader is not cut down: its name is all that a report needs.
    if (program.read_script) {
      has_failed_ = !is_known(causes_.listed_like_shader(result));
      return;
    }
    Test test = program.load().test;
    if (!options_.baselines.empty()) {
      harness::Essence essence = harness::essence_of(target_, test, result);
      if (is_known(causes_.listed_like(essence))) return;
      essence_ = std::move(essence);
    }
    failing_ = std::move(test);
    failure_ = result;
    has_failed_ = true;
  }

  const FuzzOptions& options_;
  results::Baseline baseline_;
  harness::Target target_;
  harness::KnownCauses causes_{target_, baseline_.failing_names()};
  results::RunLog log_{target_.environment, false};
  results::FailureGroups groups_;
  std::map<std::string, std::uint64_t> known_;  // by the listed test that they fail like

  std::atomic<bool> has_failed_ = false;
  std::optional<Test> failing_;
  TestResult failure_;
  std::optional<harness::Essence> essence_;  // only beside a baseline
};

}  // namespace

results::ExitStatus fuzz_command(const FuzzOptions& options) {
  using Clock = std::chrono::steady_clock;
  require_unused_folder(options.out);
  FuzzRun run(options);
  say(stdout,
      results::printable(fmt::format("Running random programs for up to {} s with {}.\n",
                                     options.seconds, describe_target(run.target().environment))));
  std::fflush(stdout);

  const auto deadline = Clock::now() + std::chrono::duration<double>(options.seconds);
  const auto goes_on = [&] { return !run.has_failed() && Clock::now() < deadline; };
  harness::OrderedPool pool(job_count(options.jobs, options.target));
  for (std::uint64_t i = 0; i < options.most_tests.value_or(programs_per_seed) && goes_on(); ++i) {
    pool.submit([&, i]() -> harness::OrderedPool::Finish {
      if (!goes_on()) return [] {};
      const harness::Case program = nth_program(options.target.seed, i);
      return [&, program, result = run_case(run.target(), program)] { run.add(program, result); };
    });
  }
  pool.finish_all();
  return run.finish();
}

}  // namespace litmus::cli
