// The tests not to run, as Mesa's CI lists them: one regular expression a line.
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

class Skips {
 public:
  // Throws BadInput.
  explicit Skips(const std::vector<ListEntry>& entries);

  bool empty() const { return patterns_.empty(); }
  // Names the line that matches. A pattern may match anywhere in the name, as in deqp-runner.
  std::optional<std::string> reason_to_skip(const std::string& name) const;

 private:
  std::vector<std::pair<std::string, std::shared_ptr<const re2::RE2>>> patterns_;
};

}  // namespace litmus::results
