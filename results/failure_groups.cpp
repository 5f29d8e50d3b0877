#include "results/failure_groups.h"

#include <fmt/core.h>

#include <algorithm>

namespace litmus::results {

constexpr std::size_t most_traits_named = 4;

void FailureGroups::add(const TestResult& result) {
  if (!has_group(result) && result.status != Status::pass) return;
  std::vector<TraitId> traits;
  traits.reserve(result.traits.size() + 1);
  for (const Trait& trait : result.traits) traits.push_back(count_trait(trait));
  if (!has_group(result)) return;
  if (result.blame) traits.push_back(count_trait({"blamed", result.blame->pass}));
  failures_.push_back({result.handle(), result.reason, result.instructions, std::move(traits),
                       result.is_shader, result.standing != Standing::unlisted, !result.fails()});
}

FailureGroups::TraitId FailureGroups::count_trait(const Trait& trait) {
  const auto [entry, is_new] = ids_.try_emplace(trait, traits_.size());
  if (is_new) {
    traits_.push_back(trait);
    judged_with_.push_back(0);
  }
  ++judged_with_[entry->second];
  return entry->second;
}

std::vector<std::uint64_t> FailureGroups::occurrences(const Failures& failures) const {
  std::vector<std::uint64_t> counts(traits_.size());
  for (const Failure* failure : failures) {
    for (const TraitId trait : failure->traits) ++counts[trait];
  }
  return counts;
}

// The best trait is one that many failures have and few passes do. Coverage weighs more, or one
// fault would be split by every trait that makes it a little likelier to show.
FailureGroups::Failures FailureGroups::take_best_group(Failures& remaining) const {
  const std::vector<std::uint64_t> failing = occurrences(remaining);
  TraitId best = 0;
  double best_score = 0;
  for (TraitId trait = 0; trait < traits_.size(); ++trait) {
    const auto covered = static_cast<double>(failing[trait]);
    const double score = covered * covered * covered / static_cast<double>(judged_with_[trait]);
    if (score > best_score) std::tie(best, best_score) = std::pair(trait, score);
  }
  if (best_score == 0) return std::exchange(remaining, {});
  const auto group = std::stable_partition(remaining.begin(), remaining.end(), [&](auto* failure) {
    return std::ranges::count(failure->traits, best) == 0;
  });
  Failures members(group, remaining.end());
  remaining.erase(group, remaining.end());
  return members;
}

FailureGroup FailureGroups::describe(const Failures& members) const {
  const std::vector<std::uint64_t> failing = occurrences(members);
  std::vector<TraitId> common;
  for (TraitId trait = 0; trait < traits_.size(); ++trait) {
    if (4 * failing[trait] >= 3 * members.size()) common.push_back(trait);
  }
  std::ranges::stable_sort(common, {}, [&](TraitId trait) {
    return static_cast<double>(judged_with_[trait]) / static_cast<double>(failing[trait]);
  });
  common.resize(std::min(common.size(), most_traits_named));

  const Failure* smallest = *std::ranges::min_element(members, {}, [](const Failure* failure) {
    return std::pair(failure->instructions, failure->handle.size());
  });
  FailureGroup group{{smallest->reason, smallest->is_error ? Status::error : Status::fail,
                      members.size(), 0, smallest->handle},
                     smallest->reason,
                     smallest->is_shader};
  group.known = std::ranges::count_if(members, &Failure::is_known);
  for (const TraitId trait : common) {
    if (failing[trait] != members.size()) continue;
    group.traits.push_back(traits_[trait]);
    group.title += fmt::format(", {} {}", traits_[trait].first, traits_[trait].second);
  }
  return group;
}

Grouping FailureGroups::find() const {
  Grouping found{.group_of = std::vector<std::uint32_t>(failures_.size())};
  for (const bool errors : {false, true}) {
    Failures remaining;
    for (const Failure& failure : failures_) {
      if (failure.is_error == errors) remaining.push_back(&failure);
    }
    while (!remaining.empty()) {
      const Failures members = take_best_group(remaining);
      for (const Failure* each : members)
        found.group_of[each - failures_.data()] = found.groups.size();
      found.groups.push_back(describe(members));
    }
  }
  return found;
}

}  // namespace litmus::results
