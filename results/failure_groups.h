// Four hundred failures are usually one fault. This finds what they have in common.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "results/result.h"

namespace litmus::results {

struct FailureGroup {
  std::uint64_t tests = 0;
  std::vector<Trait> shared;  // the most telling first
  std::vector<Trait> usual;   // likewise, of those that three in four have
  std::string smallest;       // its handle
  std::string reason;         // the smallest one's
  bool is_shader = false;     // likewise
};

class FailureGroups {
 public:
  // Passes count too: a trait that every test has says nothing.
  void add(const TestResult& result);

  // The last of `most` groups takes all that are left.
  std::vector<FailureGroup> groups(std::size_t most) const;

 private:
  using TraitId = std::uint32_t;
  struct Failure {
    std::string handle;
    std::string reason;
    std::uint32_t instructions = 0;
    std::vector<TraitId> traits;
    bool is_shader = false;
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
