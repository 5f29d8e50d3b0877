// Tests to skip, or that are flaky, as Mesa's CI lists them: one regular expression a line.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "results/list_file.h"

namespace re2 {
class RE2;
}

namespace litmus::results {

class NamePatterns {
 public:
  // Throws BadInput.
  explicit NamePatterns(const std::vector<ListEntry>& entries);

  bool empty() const { return patterns_.empty(); }
  std::vector<std::string> texts() const;
  // "file:line" of the first that matches. It may match anywhere in the name, as in deqp-runner.
  std::optional<std::string> line_matching(const std::string& name) const;

 private:
  std::vector<std::pair<std::string, std::shared_ptr<const re2::RE2>>> patterns_;
};

}  // namespace litmus::results
