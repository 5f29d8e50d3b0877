#include <fmt/format.h>

#include <charconv>
#include <system_error>

#include "harness/cli/commands.h"
#include "harness/cli/common.h"
#include "harness/cli/progress.h"
#include "harness/cli/run_journal.h"
#include "harness/run/catching.h"
#include "harness/run/ordered_pool.h"
#include "litmus/format/format.h"
#include "results/baseline.h"
#include "results/digest.h"
#include "results/run_log.h"
#include "results/skips.h"
#include "results/text.h"

namespace litmus::cli {
namespace {

using harness::Case;
using results::TestResult;

results::Shard parse_shard(const std::string& text) {
  results::Shard shard;
  if (text.empty()) return shard;
  const auto parse = [](const std::string& digits, std::uint32_t& number) {
    const char* const last = digits.data() + digits.size();
    const auto [end, error] = std::from_chars(digits.data(), last, number);
    return error == std::errc() && end == last;
  };
  const auto slash = text.find('/');
  if (slash == std::string::npos || !parse(text.substr(0, slash), shard.index) ||
      !parse(text.substr(slash + 1), shard.count) || shard.index < 1 || shard.index > shard.count) {
    throw harness::UsageError("--shard takes K/N with K from 1 to N, not " + text);
  }
  return shard;
}

// A file counts by its content too, so that an edited test is neither resumed nor merged.
void take_census(const harness::Selection& selection, results::Shard& shard) {
  results::Digest digest;
  selection.for_each([&](const Case& each) {
    ++shard.selected;
    digest.add(each.handle);
    if (!each.is_file) return;
    try {
      digest.add(write_litmus(each.load().test));
    } catch (const ParseError& error) {
      digest.add(error.what());
    }
  });
  shard.selection = digest.hex();
}

class Run {
 public:
  explicit Run(const Options& options)
      : options_(options),
        shard_(parse_shard(options.shard)),
        selection_(select_tests(options, generators::Suite::smoke)),
        baseline_(results::read_lists(options.baselines)),
        skips_(results::read_lists(options.skips)),
        reports_(options.reports),
        setup_(options.target),
        log_(setup_.environment(), options.verbose),
        stream_(log_stream(options)) {}

  results::ExitStatus perform() {
    take_census(selection_, shard_);
    journal_ = open_journal(options_, setup_.environment(), shard_, setup_.programs());
    mention_resume_when_interrupted();
    say(stream_, log_.opening(shard_.size()));
    if (options_.resume) {
      say(stream_, fmt::format("{} came from the journal.\n",
                               results::counted(journal_ ? journal_->recalled() : 0, "result")));
    }
    std::fflush(stream_);
    try {
      run_tests();
      reports_.commit(
          {setup_.environment(), options_.shard.empty() ? std::nullopt : std::optional(shard_)});
    } catch (const std::system_error& error) {
      throw std::runtime_error(std::string(error.what()) +
                               "; finished results are kept, and --resume runs the rest");
    }
    if (journal_) journal_->remove();
    say(stream_, log_.closing());
    return reports_.summary().exit_status_of_run();
  }

 private:
  void run_tests() {
    Progress progress(shard_.size());
    harness::OrderedPool pool(job_count(options_));
    std::uint64_t next = 0;
    selection_.for_each([&](const Case& each) {
      const std::uint64_t position = next++;
      if (!shard_.holds(position)) return;
      pool.submit([this, &progress, each, position] {
        return [this, &progress, result = result_of(each, position)] { report(result, progress); };
      });
    });
    pool.finish_all();
  }

  TestResult result_of(const Case& given, std::uint64_t position) {
    std::optional<TestResult> result = skipped(given);
    if (!result && journal_) result = journal_->recall(position);
    if (!result) {
      result = setup_.judge().judge(given);
      if (journal_) journal_->record(position, *result);
    }
    result->standing = baseline_.standing_of(*result, options_.target.on_interpreter());
    return *std::move(result);
  }

  std::optional<TestResult> skipped(const Case& given) const {
    if (skips_.empty()) return std::nullopt;
    TestResult result = harness::with_loaded(given, [&](const auto&, TestResult& loaded) {
      if (const auto reason = skips_.reason_to_skip(loaded.name)) {
        loaded.status = results::Status::skip;
        loaded.reason = *reason;
      }
    });
    if (result.status != results::Status::skip) return std::nullopt;
    result.observed.emplace();
    return result;
  }

  void report(const TestResult& result, Progress& progress) {
    reports_.add(result);
    const std::string text = log_.add(result);
    if (result.unreadable || !text.empty()) {
      progress.clear();
      if (result.unreadable) complain(result.reason);
      say(stream_, text);
      std::fflush(stream_);
    }
    progress.advance(result.alarming());
  }

  const Options& options_;
  results::Shard shard_;
  harness::Selection selection_;
  results::Baseline baseline_;
  results::Skips skips_;
  results::ReportFiles reports_;
  harness::Setup setup_;
  results::RunLog log_;
  std::FILE* stream_;
  std::unique_ptr<results::Journal> journal_;
};

}  // namespace

results::ExitStatus run_command(const Options& options) {
  try {
    return Run(options).perform();
  } catch (const harness::Unavailable&) {
    // An unreadable file outranks it, or `git bisect run` would skip every commit.
    select_tests(options, generators::Suite::smoke).for_each([](const Case& each) {
      if (each.is_file) each.load();
    });
    throw;
  }
}

}  // namespace litmus::cli
