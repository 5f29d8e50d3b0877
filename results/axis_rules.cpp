#include "results/axis_rules.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>

namespace litmus::results {
namespace {

constexpr std::size_t most_traits_named = 4;
constexpr double least_share_ruled_out =
    0.25;  // of the passes that are left, by a trait that is named
constexpr double most_chance_of_a_trait = 0.05;        // that as many passes would all have it
constexpr std::size_t least_with_a_further_value = 3;  // of the failures, for it to be named too
constexpr std::size_t most_rules = 32;
// These two are in units of log-likelihood.
constexpr double price_of_a_trait = 2;
constexpr double most_lost_by_a_merge = 0.5;  // for each failure of the smaller part

// Of so many failures and passes, if each of those tests were as likely to fail as any other.
double log_likelihood(std::size_t failures, std::size_t passes) {
  const auto term = [all = static_cast<double>(failures + passes)](std::size_t some) {
    return some == 0 ? 0 : static_cast<double>(some) * std::log(static_cast<double>(some) / all);
  };
  return term(failures) + term(passes);
}

// Some failures, and the passes that have the same values as they do on some axes.
struct Rule {
  TestSet failures;
  TestSet passes;
  std::set<std::string> axes;

  double fit() const { return log_likelihood(failures.size(), passes.size()); }
};

// Adds one trait after another, for as long as that sets the failures apart much better.
Rule best_rule(const Sample& sample, const TestSet& left) {
  const std::size_t all_failures = left.size();
  const std::size_t all_passes = sample.passes.all().size();
  Rule rule{left, sample.passes.all()};
  for (double best = rule.fit();;) {
    const Trait* chosen = nullptr;
    best += price_of_a_trait;
    for (const auto& [trait, failing] : sample.failures.columns()) {
      const std::size_t failures = rule.failures.count_shared(failing);
      if (failures == 0) continue;
      const std::size_t passes = rule.passes.count_shared(sample.passes.with(trait));
      const double fit = log_likelihood(failures, passes) +
                         log_likelihood(all_failures - failures, all_passes - passes);
      if (failures * all_passes <= all_failures * passes || fit <= best) continue;
      best = fit;
      chosen = &trait;
    }
    if (chosen == nullptr) return rule;
    rule.failures = rule.failures & sample.failures.with(*chosen);
    rule.passes = rule.passes & sample.passes.with(*chosen);
    rule.axes.insert(chosen->first);
  }
}

// On the axes of either, it allows each value that one of the failures has.
Rule merged(const Sample& sample, const Rule& a, const Rule& b) {
  Rule both{a.failures | b.failures, sample.passes.all(), a.axes};
  both.axes.insert(b.axes.begin(), b.axes.end());
  for (const std::string& axis : both.axes) {
    TestSet lacking = both.failures;
    for (const auto& [trait, failing] : sample.failures.columns()) {
      if (trait.first == axis) lacking = lacking.without(failing);
    }
    TestSet with_axis;
    for (const auto& [trait, passing] : sample.passes.columns()) {
      if (trait.first != axis) continue;
      with_axis = with_axis | passing;
      if (both.failures.count_shared(sample.failures.with(trait)) == 0)
        both.passes = both.passes.without(passing);
    }
    if (lacking.size() == 0) both.passes = both.passes & with_axis;
  }
  return both;
}

// One fault often shows under several values of an axis. One rule for them all then fits as well as
// a rule for each, while a rule for two faults takes in many passes that neither did.
void merge_rules(const Sample& sample, std::vector<Rule>& rules) {
  std::map<std::pair<std::size_t, std::size_t>, double> losses;
  const auto weigh = [&](std::size_t i, std::size_t j) {
    const double lost = rules[i].fit() + rules[j].fit() - merged(sample, rules[i], rules[j]).fit();
    const std::size_t smaller = std::min(rules[i].failures.size(), rules[j].failures.size());
    if (smaller != 0)
      losses[std::minmax(i, j)] = (lost - price_of_a_trait) / static_cast<double>(smaller);
  };
  for (std::size_t i = 0; i < rules.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) weigh(i, j);
  }
  while (!losses.empty()) {
    const auto [pair, loss] =
        *std::ranges::min_element(losses, {}, [](auto& each) { return each.second; });
    if (loss >= most_lost_by_a_merge) break;
    const auto [kept, dropped] = pair;
    rules[kept] = merged(sample, rules[kept], rules[dropped]);
    rules[dropped] = {};
    std::erase_if(losses, [gone = dropped](auto& each) {
      return each.first.first == gone || each.first.second == gone;
    });
    for (std::size_t other = 0; other < rules.size(); ++other) {
      if (other != kept) weigh(kept, other);
    }
  }
}

// For each axis, the commonest values among the members, if few are enough for nearly all of them.
std::vector<AxisValues> shared_values(const Sample& sample, const TestSet& members,
                                      std::size_t most_values) {
  std::map<std::string, std::multimap<std::size_t, std::string, std::greater<>>> by_count;
  for (const auto& [trait, failing] : sample.failures.columns())
    by_count[trait.first].emplace(members.count_shared(failing), trait.second);
  std::vector<AxisValues> shared;
  for (const std::size_t size = members.size(); const auto& [axis, counts] : by_count) {
    AxisValues commonest{axis};
    std::size_t covered = 0;
    for (const auto& [count, value] : counts | std::views::take(most_values)) {
      if (covered != 0 && count < least_with_a_further_value) break;
      commonest.values.push_back(value);
      covered += count;
      // The odd member may be there for a second cause.
      if (10 * covered < 9 * size) continue;
      shared.push_back(commonest);
      break;
    }
  }
  return shared;
}

}  // namespace

TestSet AxisValues::tests_in(const TraitTable& table) const {
  TestSet tests;
  for (const std::string& value : values) tests = tests | table.with({axis, value});
  return tests;
}

std::vector<AxisValues> least_values(const Sample& sample, const TestSet& members,
                                     std::size_t most_values) {
  const std::vector<AxisValues> shared = shared_values(sample, members, most_values);
  std::vector<AxisValues> named;
  TestSet passes = sample.passes.all();
  const auto passes_with = [&](const AxisValues& each) {
    return passes.count_shared(each.tests_in(sample.passes));
  };
  while (!shared.empty() && named.size() < most_traits_named && passes.size() != 0) {
    const AxisValues& best = *std::ranges::min_element(shared, {}, passes_with);
    const double share_left =
        static_cast<double>(passes_with(best)) / static_cast<double>(passes.size());
    if (1 - share_left < least_share_ruled_out ||
        std::pow(share_left, members.size()) > most_chance_of_a_trait)
      break;
    passes = passes & best.tests_in(sample.passes);
    named.push_back(best);
  }
  return named;
}

std::vector<TestSet> split_by_axes(const Sample& sample, const TestSet& members) {
  std::vector<Rule> rules;
  for (TestSet left = members; left.size() != 0; left = left.without(rules.back().failures))
    rules.push_back(rules.size() < most_rules ? best_rule(sample, left)
                                              : Rule{left, sample.passes.all()});
  merge_rules(sample, rules);
  std::vector<TestSet> parts;
  for (Rule& rule : rules) {
    if (rule.failures.size() != 0) parts.push_back(std::move(rule.failures));
  }
  return parts;
}

}  // namespace litmus::results
