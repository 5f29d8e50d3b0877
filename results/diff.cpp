#include "results/diff.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "results/text.h"

namespace litmus::results {
namespace {

constexpr std::size_t most_lines_listed = 10;

enum class Outcomes : std::uint8_t { all, forbidden };

std::set<std::string> outcomes_of(const TestResult& result, Outcomes which) {
  std::set<std::string> outcomes;
  for (const Sighting& seen : result.observed.value_or(std::vector<Sighting>())) {
    if (which == Outcomes::forbidden && !seen.forbidden) continue;
    outcomes.insert(describe_state(result.variables, seen.state) +
                    (seen.forbidden ? " (forbidden)" : ""));
  }
  return outcomes;
}

void list_extra_outcomes(const TestResult& with, const TestResult& without, Outcomes which,
                         std::vector<std::string>& lines) {
  std::vector<std::string> extra;
  std::ranges::set_difference(outcomes_of(with, which), outcomes_of(without, which),
                              std::back_inserter(extra));
  if (!extra.empty()) lines.push_back(fmt::format("{}: {}", with.handle(), fmt::join(extra, "; ")));
}

std::string status_line(const TestResult& result) {
  return fmt::format("{}: {}: {}", result.handle(), name_of(result.status),
                     result.reason.substr(0, result.reason.find('\n')));
}

bool is_broken(const TestResult& result) {
  return result.fails() || result.status == Status::error;
}
bool was_judged(const TestResult& result) {
  return result.fails() || result.status == Status::pass;
}

void compare_test(const TestResult& before, const TestResult& after, const Environment& now,
                  Difference& difference) {
  // A sample says nothing of the tests that it leaves out.
  if (is_out_of_budget(after)) return;
  // Whether a device reaches a guarded path is chance.
  const bool by_chance = !now.is_exhaustive() && after.status == Status::inconclusive;
  if (is_broken(after) && after.status != before.status) {
    difference.new_failures.push_back(status_line(after));
  } else if (was_judged(before) && !was_judged(after) && !by_chance) {
    difference.no_longer_judged.push_back(status_line(after));
  } else if (is_broken(before) && (after.status == Status::pass || by_chance)) {
    (now.is_exhaustive() ? difference.fixes : difference.not_seen_again).push_back(after.handle());
  }
  if (was_judged(before) && was_judged(after) && before.observed != after.observed) {
    list_extra_outcomes(after, before, Outcomes::all, difference.outcomes_gained);
    list_extra_outcomes(before, after, Outcomes::all, difference.outcomes_lost);
  }
  if (before.status == Status::fail && after.status == Status::fail) {
    list_extra_outcomes(after, before, Outcomes::forbidden, difference.new_forbidden_outcomes);
  }
  if ((was_judged(before) || is_broken(before)) && was_judged(after)) {
    ++difference.compared;
  }
  if (before.code && after.code) {
    ++difference.compiled_in_both;
    if (before.code->hash != after.code->hash) ++difference.compiled_differently;
    difference.barriers.before += before.code->barriers;
    difference.barriers.after += after.code->barriers;
    difference.waits.before += before.code->waits;
    difference.waits.after += after.code->waits;
  }
}

std::string describe_other_target(const Environment& before, const Environment& after) {
  std::vector<std::string_view> settings = differing_settings(before, after);
  if (before.driver_path != after.driver_path) settings.emplace_back("driver path");
  if (settings.empty()) return "";
  return fmt::format("The targets differ in: {}\n  before: {}\n  after:  {}\n",
                     fmt::join(settings, ", "), describe_target(before), describe_target(after));
}

std::string describe_code(const Difference& difference) {
  if (difference.compiled_in_both == 0) return "No machine code to compare.\n";
  const auto change = [](Change count) {
    return fmt::format("{} -> {} ({:+})", with_separators(count.before),
                       with_separators(count.after), count.after - count.before);
  };
  return fmt::format(
      "Compiled differently: {} of {}{}\nBarriers: {}\nWaits: {}\n",
      with_separators(difference.compiled_differently),
      counted(difference.compiled_in_both, "test"),
      difference.compiled_differently == 0 ? ", so a change to the compiler was not exercised" : "",
      change(difference.barriers), change(difference.waits));
}

}  // namespace

Difference compare(const Report& before, const Report& after) {
  // The same test is the one of the same name and file; failing that, of the same name, since two
  // runs may reach one file by different paths.
  std::multimap<std::string_view, const TestResult*> unmatched;
  for (const TestResult& result : before.tests) unmatched.emplace(result.name, &result);
  std::vector<const TestResult*> earlier(after.tests.size());
  for (const bool by_file : {true, false}) {
    for (std::size_t i = 0; i < after.tests.size(); ++i) {
      if (earlier[i] != nullptr) continue;
      const auto [first, last] = unmatched.equal_range(after.tests[i].name);
      const auto match = std::find_if(first, last, [&](const auto& entry) {
        return !by_file || entry.second->file == after.tests[i].file;
      });
      if (match != last) earlier[i] = unmatched.extract(match).mapped();
    }
  }

  Difference difference{
      .other_target = describe_other_target(before.heading.environment, after.heading.environment)};
  for (std::size_t i = 0; i < after.tests.size(); ++i) {
    const TestResult& result = after.tests[i];
    if (earlier[i] != nullptr) {
      compare_test(*earlier[i], result, after.heading.environment, difference);
    } else if (is_broken(result)) {
      difference.new_failures.push_back(status_line(result));
    } else {
      difference.only_after.push_back(result.handle());
    }
  }
  for (const auto& [name, result] : unmatched) {
    if (was_judged(*result)) {
      difference.no_longer_judged.push_back(result->handle() + ": not in the second report");
    } else {
      difference.only_before.push_back(result->handle());
    }
  }
  return difference;
}

std::string describe(const Difference& difference, bool verbose) {
  std::string text = difference.other_target;
  const auto list = [&](std::string_view title, const std::vector<std::string>& lines) {
    if (lines.empty()) return;
    const std::size_t shown = verbose ? lines.size() : std::min(lines.size(), most_lines_listed);
    text += fmt::format("{}: {}\n  {}\n", title, counted(lines.size(), "test"),
                        fmt::join(lines.begin(), lines.begin() + shown, "\n  "));
    if (shown < lines.size()) text += "  (-v lists them all)\n";
  };
  list("New failures", difference.new_failures);
  list("New forbidden outcomes where a test already failed", difference.new_forbidden_outcomes);
  list("No longer judged", difference.no_longer_judged);
  list("Fixed", difference.fixes);
  list("Failed before, and not seen to fail now", difference.not_seen_again);
  list("Outcomes gained", difference.outcomes_gained);
  list("Outcomes lost", difference.outcomes_lost);
  list("Only in the first report", difference.only_before);
  list("Only in the second report", difference.only_after);
  text += describe_code(difference);
  switch (difference.exit_status()) {
    case ExitStatus::success: text += "No regression.\n"; break;
    case ExitStatus::failed: text += "REGRESSION\n"; break;
    default: text += "NOTHING COMPARED: no test was judged in both reports.\n";
  }
  return printable(text);
}

}  // namespace litmus::results
