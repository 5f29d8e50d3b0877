#include <fmt/format.h>

#include <filesystem>
#include <ranges>
#include <system_error>

#include "harness/attempt.h"
#include "harness/cli/commands.h"
#include "harness/cli/common.h"
#include "harness/cli/journalled_twins.h"
#include "harness/cli/listings.h"
#include "harness/cli/page_tools.h"
#include "harness/cli/progress.h"
#include "harness/cli/run_journal.h"
#include "harness/estimate.h"
#include "harness/pipeline.h"
#include "harness/process/ordered_pool.h"
#include "harness/select/budget_order.h"
#include "harness/target_info.h"
#include "litmus/format/format.h"
#include "results/baseline.h"
#include "results/claims.h"
#include "results/digest.h"
#include "results/input_file.h"
#include "results/name_patterns.h"
#include "results/run_log.h"
#include "results/text.h"

namespace litmus::cli {
namespace {

using harness::Case;
using results::TestResult;
using Clock = std::chrono::steady_clock;

constexpr std::size_t most_groups_blamed = 12;  // each may take a minute

// After the census. The gate's baseline serves the smoke suite too.
std::vector<std::string> unmatched_lines(results::Baseline& baseline) {
  if (baseline.unmatched_lines().empty()) return {};
  harness::Selection({.suite = generators::Suite::gate}).for_each([&](const Case& each) {
    baseline.note_test(each.handle);
  });
  return baseline.unmatched_lines();
}

// Returns the test's name.
std::string add_contents(const Case& file, results::Digest& digest) {
  if (!file.read_script) {
    const Test test = file.load().test;
    digest.add(write_litmus(test));
    return test.name;
  }
  const script::Script script = file.read_script();
  for (const std::string& path : script.files) {
    if (std::filesystem::is_regular_file(path)) digest.add(results::read_input(path));
  }
  // A pipe cannot be read again.
  for (const script::Run& run : script.runs) digest.add(spirv_bytes(run.shader.spirv));
  return script.name;
}

// No baseline is asked, since a test that never ran can neither keep nor break its line.
TestResult out_of_budget(const Case& given) {
  TestResult result = results::concluded(
      {.name = given.handle, .observed = std::vector<results::Sighting>()},
      {Finding::Kind::out_of_budget, Finding::Stage::read, "--budget ran out before its turn"});
  if (!given.is_file) return result;
  result.file = given.handle;
  const auto name =
      harness::attempt<std::string>(Finding::Stage::read, [&] { return given.name(); });
  if (!name) return results::concluded(std::move(result), name.error());
  result.name = *name;
  return result;
}

// A test that the user names gets its whole time, as does any test under --time.
harness::Target open_paced(const RunOptions& options) {
  harness::Target target = harness::open_target(options.target);
  target.is_paced =
      target.executor->frame() && !options.target.seconds && options.tests.paths.empty();
  if (target.is_paced) target.environment.stress.insert(0, "at most ");
  return target;
}

class Run {
 public:
  explicit Run(const RunOptions& options)
      : options_(options),
        shard_(options.shard.value_or(results::Shard{})),
        selection_(options.tests),
        baseline_(results::read_lists(options.baselines), results::read_lists(options.flakes)),
        skips_(results::read_lists(options.skips)),
        reports_(options.reports, page_tools()),
        target_(open_paced(options)),
        heading_{environment()},
        log_(heading_.environment, options.verbose),
        stream_(log_stream(options.reports)) {}

  results::ExitStatus perform() {
    take_census();
    reports_.begin(heading_.environment);
    if (options_.shard) heading_.shard = shard_;
    if (selection_.is_whole()) heading_.unmatched_baseline = unmatched_lines(baseline_);
    journal_ = open_journal(options_, heading_.environment, shard_);
    if (keeps_results()) mention_resume_when_interrupted();
    target_.twins->leave_out([this](const std::string& name) { return is_listed_in_skips(name); });
    if (journal_ && keeps_results() && is_on_device())
      twins_.emplace(target_, *journal_, share_, positions_);
    say(stream_, log_.opening(shard_.size(), forecast()));
    if (options_.resume && !keeps_results()) {
      say(stream_, "A --through tool may have changed, so every test runs again.\n");
    } else if (options_.resume) {
      say(stream_, fmt::format("{} came from the journal.\n",
                               results::counted(journal_ ? journal_->recalled() : 0, "result")));
    }
    std::fflush(stream_);
    try {
      options_.budget ? run_within_budget() : run_tests();
      blame_groups();
      reports_.commit(heading_);
    } catch (const std::system_error& error) {
      if (!keeps_results()) throw;
      throw std::runtime_error(std::string(error.what()) +
                               "; finished results are kept, and --resume runs the rest");
    }
    // Whoever resumes wants the whole run in the end, so a budget must not cost them its start.
    if (journal_ && keeps_results() && options_.resume && has_tests_left_) {
      say(stream_,
          "The journal is kept, so the same command goes on with the tests that are left.\n");
    } else if (journal_) {
      journal_->remove();
    }
    say(stream_, log_.closing(reports_.groups(), heading_.unmatched_baseline));
    return reports_.summary().exit_status_of_run();
  }

 private:
  results::Environment environment() const {
    results::Environment environment = target_.environment;
    environment.skips = skips_.texts();
    environment.flakes = baseline_.flakes().texts();
    environment.asserts = options_.asserts;
    environment.launch = options_.tests.launch.as_arguments();
    return environment;
  }

  bool is_on_device() const { return target_.executor->frame().has_value(); }
  bool is_listed_in_skips(const std::string& name) const {
    return skips_.line_matching(name).has_value();
  }
  unsigned jobs() const { return job_count(options_.jobs, options_.target); }

  results::Forecast forecast() const {
    results::Forecast forecast{.budget = options_.budget};
    if (!is_on_device() || share_.empty()) return forecast;
    // An estimate takes seconds, which so short a budget cannot spare.
    if (options_.budget && *options_.budget < std::chrono::seconds(30)) {
      forecast.length = options_.budget;
      return forecast;
    }
    const double recalled = journal_ ? static_cast<double>(journal_->recalled()) : 0;
    // The estimate dispatches some of them, and a skip may be there because it hangs the GPU.
    std::vector<Case> cases = share_;
    std::erase_if(cases, [&](const Case& each) { return is_listed_in_skips(each.handle); });
    forecast.length = estimate_run(target_, cases, options_.target.whole_time(), jobs()) *
                      (1 - recalled / static_cast<double>(share_.size()));
    return forecast;
  }

  // A tool is also every script, program and library that it loads. Only running it again shows
  // that none of them has changed.
  bool keeps_results() const { return options_.target.through.empty(); }

  // A file counts by its content too, so that an edited test is neither resumed nor merged.
  void take_census() {
    results::Digest digest;
    selection_.for_each([&](const Case& each) {
      if (shard_.holds(shard_.selected)) {
        share_.push_back(each);
        positions_.push_back(shard_.selected);
      }
      ++shard_.selected;
      digest.add(each.handle);
      baseline_.note_test(each.handle);
      if (options_.verbose && !options_.tests.paths.empty() && !each.read_script) {
        const auto test =
            harness::attempt<Test>(Finding::Stage::read, [&] { return each.load().test; });
        if (test) log_.reserve_name(*test);
      }
      if (!each.is_file) return;
      const auto name = harness::attempt<std::string>(Finding::Stage::read,
                                                      [&] { return add_contents(each, digest); });
      if (name) baseline_.note_test(*name);
      if (!name) digest.add(name.error().what);
    });
    shard_.selection = digest.hex();
  }

  void run_tests() {
    Progress progress(shard_.size());
    harness::OrderedPool pool(jobs());
    for (const std::size_t at : std::views::iota(std::size_t{0}, share_.size())) {
      pool.submit([&, at] {
        return [&, result = result_of(at, progress)] {
          reports_.add(result);
          log(result, progress);
        };
      });
    }
    pool.finish_all();
  }

  // The log follows the order of running, and the reports keep that of the selection.
  void run_within_budget() {
    Progress progress(shard_.size(), start_ + std::chrono::ceil<Clock::duration>(*options_.budget));
    std::map<std::size_t, TestResult> finished;
    harness::OrderedPool pool(jobs());
    for (const std::size_t at : budget_order(share_, options_.target.seed)) {
      pool.submit([&, at]() -> harness::OrderedPool::Finish {
        const bool is_late = Clock::now() - start_ >= *options_.budget;
        if (is_late && !(journal_ && journal_->recall(positions_[at]))) return [] {};
        return [&, at, result = result_of(at, progress)] { log(finished[at] = result, progress); };
      });
    }
    pool.finish_all();
    for (std::size_t at = 0; at < share_.size(); ++at) {
      auto ran = finished.extract(at);
      const bool ran_as_twin = !share_[at].is_file && target_.twins->has_run(share_[at].handle);
      const TestResult result = ran           ? std::move(ran.mapped())
                                : ran_as_twin ? result_of(at, progress)
                                              : out_of_budget(share_[at]);
      has_tests_left_ |= is_out_of_budget(result);
      reports_.add(result);
      if (!ran) log(result, progress);
    }
  }

  TestResult result_of(std::size_t at, Progress& progress) {
    const Case& given = share_[at];
    const std::uint64_t position = positions_[at];
    std::optional<TestResult> result = skipped(given);
    if (!result && journal_) result = journal_->recall(position);
    if (!result) {
      result =
          run_case(target_, given, harness::Evidence::gather, progress.of_search(given.handle));
      // An error may be the machine's, such as a full disk, and its message need not say so.
      if (journal_ && keeps_results() && result->status != results::Status::error) {
        if (twins_) twins_->record_twin_of(*result);
        journal_->record(position, *result);
      }
    }
    return with_standing(*std::move(result));
  }

  // Mesa's passes are tried for one test of each group, and the groups are known only now.
  void blame_groups() {
    if (!target_.compiler || options_.target.uses_bundled_compiler()) return;
    for (const results::FailureGroup& group :
         reports_.groups() | std::views::take(most_groups_blamed)) {
      if (!group.is_new_failure()) continue;
      const auto entry = std::ranges::find(share_, group.smallest, &Case::handle);
      if (entry == share_.end()) continue;
      const TestResult result =
          with_standing(run_case(target_, *entry, harness::Evidence::with_mesa_blame));
      if (!result.fails() || result.exhibits.empty()) continue;
      reports_.amend(result);
      say(stream_, log_.add_blame(result));
    }
  }

  TestResult with_standing(TestResult result) {
    if (options_.asserts) results::assert_claims(result);
    if (result.status != results::Status::pass) result.worth.reset();
    result.standing = baseline_.standing_of(result, options_.target.on_interpreter());
    return result;
  }

  std::optional<TestResult> skipped(const Case& given) const {
    if (skips_.empty()) return std::nullopt;
    const auto skip = [&](const std::string& name) {
      const auto line = skips_.line_matching(name);
      return line ? results::concluded(
                        {}, {Finding::Kind::listed, Finding::Stage::read, "listed at " + *line})
                  : TestResult{};
    };
    TestResult result =
        given.read_script
            ? harness::with_script(given, [&](const auto& script) { return skip(script.name); })
            : harness::with_loaded(given,
                                   [&](const auto& loaded) { return skip(loaded.test.name); });
    if (result.status != results::Status::skip) return std::nullopt;
    result.observed.emplace();
    return result;
  }

  void log(const TestResult& result, Progress& progress) {
    const std::string text = log_.add(result);
    if (result.unreadable || !text.empty()) {
      progress.clear();
      if (result.unreadable) complain(result.reason);
      say(stream_, text);
      std::fflush(stream_);
    }
    progress.advance(result.alarming());
  }

  const RunOptions& options_;
  Clock::time_point start_ = Clock::now();
  results::Shard shard_;
  harness::Selection selection_;
  std::vector<Case> share_;               // this shard's tests
  std::vector<std::uint64_t> positions_;  // of those, in the selection
  results::Baseline baseline_;
  results::NamePatterns skips_;
  results::ReportFiles reports_;
  harness::Target target_;
  results::Heading heading_;
  results::RunLog log_;
  std::FILE* stream_;
  std::unique_ptr<results::Journal> journal_;
  std::optional<JournalledTwins> twins_;
  bool has_tests_left_ = false;  // for which the budget had no time
};

}  // namespace

results::ExitStatus run_command(const RunOptions& options) {
  try {
    return Run(options).perform();
  } catch (const harness::Unavailable&) {
    // An unreadable file outranks it, or `git bisect run` would skip every commit.
    harness::Selection(options.tests).for_each([](const Case& each) {
      if (each.is_file) each.name();
    });
    throw;
  }
}

}  // namespace litmus::cli
