#include "results/page/evidence_quota.h"

#include <algorithm>

namespace litmus::results::page {

EvidenceQuota::EvidenceQuota(std::vector<Group> groups)
    : groups_(std::move(groups)), admitted_(groups_.size()) {
  const auto total_with = [&](std::uint64_t share) {
    std::uint64_t total = 0;
    for (const Group& group : groups_) {
      if (group.status == Status::error) continue;
      total += std::min(group.tests - group.known, share) + std::min(group.known, share);
    }
    return total;
  };
  while (share_ < most_with_evidence && total_with(share_ + 1) <= most_with_evidence) ++share_;
}

bool EvidenceQuota::admits(const TestResult& result) {
  if (!result.fails() || !result.group || *result.group >= groups_.size()) return true;
  const bool is_known = result.standing != Standing::unlisted;
  return admitted_[*result.group].at(is_known ? 1 : 0)++ < share_ ||
         result.handle() == groups_[*result.group].smallest;
}

}  // namespace litmus::results::page
