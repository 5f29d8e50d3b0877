// Four hundred failures are usually one fault. This finds what they have in common.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "results/result.h"

namespace litmus::results {

struct FailureGroup : Group {
  std::string reason;      // the smallest test's
  bool is_shader = false;  // likewise

  bool is_new_failure() const { return status == Status::fail && known < tests; }
};

struct Grouping {
  std::vector<FailureGroup> groups;     // those with new failures first, and errors last
  std::vector<std::uint32_t> group_of;  // each result that has a group, in the order of adding
};

inline bool has_group(const TestResult& result) {
  return result.fails() || result.status == Status::error;
}

class FailureGroups {
 public:
  // Passes count too: a trait that every test has says nothing.
  void add(const TestResult& result);

  Grouping find() const;

 private:
  using TraitId = std::uint32_t;
  struct Failure {
    std::string handle;
    std::string reason;
    std::uint32_t instructions = 0;
    std::vector<TraitId> traits;
    bool is_shader = false;
    bool is_known = false;
    bool is_error = false;
  };
  using Failures = std::vector<const Failure*>;

  TraitId count_trait(const Trait& trait);
  std::vector<std::uint64_t> occurrences(const Failures& failures) const;
  Failures take_best_group(Failures& remaining) const;
  FailureGroup describe(const Failures& members) const;

  std::map<Trait, TraitId> ids_;
  std::vector<Trait> traits_;
  std::vector<std::uint64_t> judged_with_;  // by trait
  std::vector<Failure> failures_;
};

}  // namespace litmus::results
