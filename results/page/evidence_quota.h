// One fault can fail half of a suite, and the evidence for every one of those tests would make the
// page several times its size while telling nothing new.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "results/result.h"

namespace litmus::results::page {

// About how many failures keep their graph, trace and diff. The largest groups give way first.
inline constexpr std::uint64_t most_with_evidence = 4000;

class EvidenceQuota {
 public:
  explicit EvidenceQuota(std::vector<Group> groups);

  // Asked once of each test, in order. A group's smallest test is always admitted.
  bool admits(const TestResult& result);

 private:
  std::vector<Group> groups_;
  // By group, its new and its known tests apart, so that old failures never crowd out new ones.
  std::vector<std::array<std::uint64_t, 2>> admitted_;
  std::uint64_t share_ = 0;  // of each of those
};

}  // namespace litmus::results::page
