#include "results/failure_groups.h"

#include <algorithm>

namespace litmus::results {

constexpr std::size_t most_traits_named = 4;

void FailureGroups::add(const TestResult& result) {
  const bool is_new_failure = result.fails() && result.alarming();
  if (!is_new_failure && result.status != Status::pass) return;
  std::vector<TraitId> traits;
  traits.reserve(result.traits.size() + 1);
  for (const Trait& trait : result.traits) traits.push_back(count_trait(trait));
  if (!is_new_failure) return;
  if (result.blame) traits.push_back(count_trait({"blamed", result.blame->pass}));
  failures_.push_back(
      {result.handle(), result.reason, result.instructions, std::move(traits), result.is_shader});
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
  FailureGroup group{members.size(),     {}, {}, smallest->handle, smallest->reason,
                     smallest->is_shader};
  for (const TraitId trait : common) {
    (failing[trait] == members.size() ? group.shared : group.usual).push_back(traits_[trait]);
  }
  return group;
}

std::vector<FailureGroup> FailureGroups::groups(std::size_t most) const {
  Failures remaining;
  for (const Failure& failure : failures_) remaining.push_back(&failure);
  std::vector<FailureGroup> found;
  while (!remaining.empty()) {
    const bool is_last = found.size() + 1 >= most;
    found.push_back(describe(is_last ? std::exchange(remaining, {}) : take_best_group(remaining)));
  }
  return found;
}

}  // namespace litmus::results
