// The tests that are known to fail, as Mesa's CI lists them: `name,Fail`.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "results/list_file.h"
#include "results/result.h"

namespace litmus::results {

class Baseline {
 public:
  // Throws BadInput.
  explicit Baseline(const std::vector<ListEntry>& entries);

  // Only an exhaustive target can show that a failure is gone.
  Standing standing_of(const TestResult& result, bool exhaustive) const;

 private:
  std::unordered_map<std::string, Status> expected_;  // by name, or by file where names repeat
};

}  // namespace litmus::results
