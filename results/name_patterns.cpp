#include "results/name_patterns.h"

#include <re2/re2.h>

#include "results/result.h"

namespace litmus::results {

// RE2 has the syntax of Rust's regex crate, which deqp-runner uses, and cannot backtrack for ever.
NamePatterns::NamePatterns(const std::vector<ListEntry>& entries) {
  for (const ListEntry& entry : entries) {
    auto pattern = std::make_shared<const re2::RE2>(entry.text, re2::RE2::Quiet);
    if (!pattern->ok()) {
      throw BadInput(entry.where + ": expected a regular expression: " + pattern->error());
    }
    patterns_.emplace_back(entry.where, std::move(pattern));
  }
}

std::vector<std::string> NamePatterns::texts() const {
  std::vector<std::string> texts;
  texts.reserve(patterns_.size());
  for (const auto& [where, pattern] : patterns_) texts.push_back(pattern->pattern());
  return texts;
}

std::optional<std::string> NamePatterns::line_matching(const std::string& name) const {
  for (const auto& [where, pattern] : patterns_) {
    if (re2::RE2::PartialMatch(name, *pattern)) return where;
  }
  return std::nullopt;
}

}  // namespace litmus::results
