#include "results/skips.h"

#include <re2/re2.h>

#include "results/result.h"

namespace litmus::results {

// RE2 has the syntax of Rust's regex crate, which deqp-runner uses, and cannot backtrack for ever.
Skips::Skips(const std::vector<ListEntry>& entries) {
  for (const ListEntry& entry : entries) {
    auto pattern = std::make_shared<const re2::RE2>(entry.text, re2::RE2::Quiet);
    if (!pattern->ok()) {
      throw BadInput(entry.where + ": expected a regular expression: " + pattern->error());
    }
    patterns_.emplace_back(entry.where, std::move(pattern));
  }
}

std::optional<std::string> Skips::reason_to_skip(const std::string& name) const {
  for (const auto& [where, pattern] : patterns_) {
    if (re2::RE2::PartialMatch(name, *pattern)) return "listed at " + where;
  }
  return std::nullopt;
}

}  // namespace litmus::results
