// What each test is expected to do, as Mesa's CI lists it: `name,Fail`.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "results/list_file.h"
#include "results/name_patterns.h"
#include "results/result.h"

namespace litmus::results {

class Baseline {
 public:
  // Throws BadInput.
  explicit Baseline(const std::vector<ListEntry>& entries,
                    const std::vector<ListEntry>& flakes = {});

  const NamePatterns& flakes() const { return flakes_; }

  // Only an exhaustive target can show that a failure is gone.
  Standing standing_of(const TestResult& result, bool exhaustive) const;

  // The names or paths that are listed as `Fail`, sorted.
  std::vector<std::string> failing_names() const;

  // Says that a test of this name or path exists.
  void note_test(const std::string& name);
  // "file:line: name" for each name that note_test() was never given, in the order of the lines.
  std::vector<std::string> unmatched_lines() const;

 private:
  struct Line {
    Status status = Status::pass;
    std::string where;
    std::size_t position = 0;
    bool names_a_test = false;
  };

  Standing listed_standing(const TestResult& result, bool exhaustive) const;

  std::unordered_map<std::string, Line> lines_;  // by name, or by file where names repeat
  NamePatterns flakes_;
};

}  // namespace litmus::results
