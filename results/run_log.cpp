#include "results/run_log.h"

#include <fmt/format.h>

#include <algorithm>

#include "results/test_text.h"
#include "results/text.h"
#include "results/worth.h"

namespace litmus::results {
namespace {

constexpr std::uint64_t most_shown_of_a_kind = 10;
constexpr std::size_t most_groups_of_a_kind = 12;
constexpr std::size_t most_skip_reasons = 4;

constexpr std::array<std::string_view, all_statuses.size()> meanings{
    "every outcome seen is one that the memory model allows",
    "a forbidden outcome was seen, or the code is broken",
    "the test has a data race, so the model promises nothing",
    "this target cannot run the test, or --skips lists it",
    "the path that the test checks never ran",
    "no answer",
};

std::string_view first_line(std::string_view text) { return text.substr(0, text.find('\n')); }

// In the order in which they are listed.
enum class GroupKind : std::uint8_t { known, errors, failures };
constexpr std::array group_headings{
    "Known, by cause:", "Errors, by message:", "Failures, by cause:"};

GroupKind kind_of(const FailureGroup& group) {
  if (group.known == group.tests) return GroupKind::known;
  return group.status == Status::error ? GroupKind::errors : GroupKind::failures;
}

std::string describe_forecast(const Forecast& forecast) {
  const auto in_minutes = [](std::chrono::duration<double> time) {
    const auto minutes = std::chrono::round<std::chrono::minutes>(time).count();
    return minutes == 0 ? "less than 1 minute" : "about " + counted(minutes, "minute");
  };
  if (!forecast.length) return "";
  if (!forecast.budget || *forecast.budget >= *forecast.length)
    return fmt::format(" That should take {}.", in_minutes(*forecast.length));
  const double seconds = forecast.budget->count();
  return fmt::format(
      " That would take {}, and --budget ends it after {}.", in_minutes(*forecast.length),
      seconds < 60 ? fmt::format("{:g} s", seconds) : fmt::format("{:g} min", seconds / 60));
}

}  // namespace

RunLog::RunLog(Environment environment, bool verbose)
    : environment_(std::move(environment)), verbose_(verbose) {}

std::string RunLog::opening(std::uint64_t tests, const Forecast& forecast) const {
  return printable(fmt::format("Running {} with {}.{}\n", counted(tests, "test"),
                               describe_target(environment_), describe_forecast(forecast)));
}

void RunLog::reserve_name(const Test& test) { herd_.name_for(test.name, herd_hash(test)); }

std::string RunLog::add(const TestResult& result) {
  summary_.add(result);
  claims_.add(result);
  if (result.status == Status::skip) ++skips_[std::string(first_line(result.reason))];
  if (result.is_no_longer_judged() && not_judged_++ == 0) {
    first_not_judged_ = result.handle() + ": " + describe_verdict(result);
  }
  if (is_out_of_budget(result)) {
    ++out_of_budget_;
    return "";
  }
  if (result.observed) {
    for (const Sighting& seen : *result.observed) sampled_ += seen.count;
  }
  discarded_ += result.discarded;
  if (result.status == Status::pass && !result.unchecked.empty()) ++partly_checked_;
  if (result.standing == Standing::unexpected_pass && first_unexpected_pass_.empty()) {
    first_unexpected_pass_ = result.handle();
  }

  if (result.unreadable) return "";  // its message goes to standard error
  // A shader's pass holds only for its launch, which the user may not have chosen.
  const bool expected = result.standing == Standing::known_failure ||
                        (result.status == Status::pass && !result.is_shader && !result.alarming() &&
                         doubts_about(result).empty());
  if (!verbose_ && expected) return "";
  const std::uint64_t shown = ++shown_.at(index(result.status));
  if (!verbose_ && shown > most_shown_of_a_kind) {
    return shown == most_shown_of_a_kind + 1
               ? fmt::format("(-v lists the other tests with status {})\n", name_of(result.status))
               : "";
  }
  std::string text = fmt::format("{}: {}\n", result.handle(), describe_verdict(result));
  if (!result.launch.empty()) text += fmt::format("  Launch: {}\n", result.launch);
  for (const std::string& each : result.unchecked) text += fmt::format("  Unchecked: {}\n", each);
  if (!verbose_ && !result.symptoms.empty())
    text += fmt::format("  In the code, {}.\n", result.symptoms.front());
  if (!verbose_) return printable(text);
  // A blank line ends an entry for herd's tools.
  const std::string entry = herd_.entry(result, environment_);
  return printable(hidden_from_herd(text) +
                   (entry.empty() ? describe_histogram(result, environment_) : entry + '\n') +
                   hidden_from_herd(describe_evidence(result)));
}

std::string RunLog::add_blame(const TestResult& result) {
  if (!result.blame && !result.exhibits.empty()) why_unblamed_ = result.exhibits.back().title;
  return verbose_ ? printable(fmt::format("\n{}:\n{}", result.handle(), describe_blame(result)))
                  : "";
}

std::string RunLog::counts() const {
  std::string text;
  for (const Status status : all_statuses) {
    if (summary_.count(status) == 0 && status != Status::pass) continue;
    const std::string_view meaning =
        status == Status::fail && environment_.asserts
            ? "a forbidden outcome, broken code, or what --assert forbids"
            : meanings.at(index(status));
    text += fmt::format("{:>9} {:<13}{}\n", with_separators(summary_.count(status)),
                        name_of(status), meaning);
    if (status == Status::pass) text += passes_by_worth(summary_);
    if (status == Status::skip) text += skips_by_reason();
  }
  if (summary_.known_failures() != 0) {
    text += fmt::format("The baseline lists {} of these as known.\n",
                        with_separators(summary_.known_failures()));
  }
  if (summary_.known_flakes() != 0) {
    text +=
        fmt::format("--flakes excuses {} of these.\n", with_separators(summary_.known_flakes()));
  }
  if (is_sampled(environment_)) {
    text += fmt::format("{} were checked. {} more did not end, and were discarded.\n",
                        counted(sampled_, "execution"), with_separators(discarded_));
  }
  if (partly_checked_ != 0) {
    text += fmt::format("{} left something unchecked, which -v and the report name.\n",
                        counted(partly_checked_, "pass"));
  }
  if (summary_.count(Status::pass) != 0 || environment_.judges_nir())
    text += fmt::format("{}\n", caveat(environment_));
  return text;
}

std::string RunLog::skips_by_reason() const {
  std::vector<std::pair<std::string, std::uint64_t>> reasons(skips_.begin(), skips_.end());
  std::ranges::stable_sort(reasons, std::greater(), [](const auto& each) { return each.second; });
  while (!verbose_ && reasons.size() > most_skip_reasons) {
    const std::uint64_t rarest = reasons.back().second;
    reasons.pop_back();
    reasons.back() = {"other reasons, which -v lists", reasons.back().second + rarest};
  }
  std::string text;
  for (const auto& [reason, tests] : reasons) {
    text += fmt::format("{:>21}  {}\n", with_separators(tests), reason);
  }
  return text;
}

std::string RunLog::describe(const FailureGroup& group) const {
  const bool is_known = kind_of(group) == GroupKind::known;
  std::string text = counted(group.tests, group.status == Status::error ? "error" : "test");
  if (group.known != 0 && !is_known)
    text += fmt::format(", {} of them new", with_separators(group.tests - group.known));
  text += fmt::format(": {}\n", group.title);
  if (is_known && !verbose_) {
    text += fmt::format("  smallest: {}\n", group.smallest);
  } else {
    text += fmt::format(
        "  smallest: {}\n  replay:   {}\n", group.reason,
        replay_line(environment_, group.smallest,
                    group.is_shader ? environment_.launch : std::vector<std::string>()));
  }
  return group.pass.empty() ? text : text + fmt::format("  blamed:   {}\n", group.pass);
}

std::string RunLog::listed(std::span<const FailureGroup> groups) const {
  std::string text;
  for (const GroupKind kind : {GroupKind::known, GroupKind::errors, GroupKind::failures}) {
    std::size_t seen = 0;
    std::uint64_t tests_left_out = 0;
    for (const FailureGroup& group : groups) {
      if (kind_of(group) != kind) continue;
      if (seen == 0)
        text += fmt::format("{}{}\n", text.empty() ? "" : "\n", group_headings.at(index(kind)));
      if (++seen <= most_groups_of_a_kind || verbose_)
        text += describe(group);
      else
        tests_left_out += group.tests;
    }
    if (tests_left_out == 0) continue;
    text +=
        fmt::format("-v lists {} with {}.\n", counted(seen - most_groups_of_a_kind, "more group"),
                    counted(tests_left_out, "test"));
  }
  return text;
}

std::string RunLog::failures(std::span<const FailureGroup> groups) const {
  std::string text = listed(groups);
  if (!why_unblamed_.empty()) text += why_unblamed_ + '\n';
  if (summary_.unexpected_passes() != 0) {
    text += fmt::format("{} listed in the baseline passed; take them out. The first: {}\n",
                        counted(summary_.unexpected_passes(), "test"), first_unexpected_pass_);
  }
  if (not_judged_ != 0) {
    text += fmt::format("No longer judged: {} that the baseline lists. The first: {}\n",
                        counted(not_judged_, "test"), first_line(first_not_judged_));
  }
  text += claims_.describe();
  return text.empty() ? "" : "\n" + text;
}

std::string RunLog::verdict() const {
  if (summary_.alarms() != 0) {
    return fmt::format("FAILED: {} of {}.", with_separators(summary_.alarms()),
                       counted(summary_.total(), "test"));
  }
  if (summary_.unreadable() != 0) {
    return fmt::format("INCOMPLETE: {} could not be read.", counted(summary_.unreadable(), "file"));
  }
  if (summary_.new_errors() != 0) {
    return fmt::format("INCOMPLETE: {} gave no answer.", counted(summary_.new_errors(), "test"));
  }
  if (summary_.total() == 0) return "NOTHING CHECKED: no test was selected.";
  if (summary_.exit_status_of_run() != ExitStatus::success)
    return "NOTHING CHECKED: no test passed.";
  const bool has_known = summary_.known_failures() + summary_.known_flakes() != 0;
  const std::string part = out_of_budget_ == 0
                               ? ""
                               : fmt::format(" in the {} of {} that --budget had time for",
                                             with_separators(summary_.total() - out_of_budget_),
                                             counted(summary_.total(), "test"));
  return fmt::format("PASSED: no {}{}.", has_known ? "new failure" : "forbidden outcome", part);
}

std::string RunLog::closing(std::span<const FailureGroup> groups,
                            const std::vector<std::string>& unmatched_baseline) const {
  std::string unmatched;
  if (!unmatched_baseline.empty()) {
    unmatched = fmt::format("The baseline names no test of this run in {}{}\n",
                            counted(unmatched_baseline.size(), "line"),
                            verbose_ ? fmt::format(":\n  {}", fmt::join(unmatched_baseline, "\n  "))
                                     : ". The first: " + unmatched_baseline.front());
  }
  return printable(fmt::format("\n{}{}{}\n{}\n", counts(), unmatched, failures(groups), verdict()));
}

}  // namespace litmus::results
