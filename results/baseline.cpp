#include "results/baseline.h"

#include <fmt/format.h>
#include <strings.h>

#include <algorithm>

#include "results/csv.h"

namespace litmus::results {
namespace {

// Every word of a results.csv, so that one run's output serves as the next one's baseline.
constexpr std::array<std::pair<const char*, Status>, 12> listed_statuses{{
    {"Fail", Status::fail},
    {"ExpectedFail", Status::fail},
    {"Crash", Status::error},
    {"Timeout", Status::error},
    {"Missing", Status::error},
    {"Pass", Status::pass},
    {"Skip", Status::pass},
    {"Warn", Status::pass},
    {"Flake", Status::pass},
    {"KnownFlake", Status::pass},
    {"UnexpectedPass", Status::pass},
    {"UnexpectedImprovement(Pass)", Status::pass},
}};

std::optional<Status> listed_status(std::string_view field) {
  const std::string word(trimmed(field.substr(0, field.find('#'))));
  for (const auto& [known, status] : listed_statuses) {
    if (strcasecmp(known, word.c_str()) == 0) return status;
  }
  return std::nullopt;
}

// The status is the last field that is one, since people leave a comma in a name unquoted.
std::pair<std::string, Status> parse_expectation(const ListEntry& entry) {
  const auto fields = csv_fields(entry.text);
  if (!fields) throw BadInput(entry.where + ": expected a closing quote");
  for (std::size_t at = fields->size() - 1; at > 0; --at) {
    if (const auto status = listed_status(fields->at(at))) {
      return {fmt::to_string(fmt::join(fields->begin(), fields->begin() + at, ",")), *status};
    }
  }
  throw BadInput(fmt::format("{}: expected `name,Fail` or `name,Crash`, but found `{}`",
                             entry.where, entry.text.substr(0, 200)));
}

}  // namespace

Baseline::Baseline(const std::vector<ListEntry>& entries) {
  for (const ListEntry& entry : entries) {
    if (entry.text.find_first_not_of(',') == std::string::npos)
      continue;  // a spreadsheet's empty row
    auto [name, status] = parse_expectation(entry);
    if (status != Status::pass) expected_[std::move(name)] = status;
  }
}

Standing Baseline::standing_of(const TestResult& result, bool exhaustive) const {
  auto listed = expected_.find(result.handle());
  if (listed == expected_.end()) listed = expected_.find(result.name);
  if (listed == expected_.end() || result.unreadable) return Standing::unlisted;
  if (result.status == listed->second) return Standing::known_failure;
  return result.status == Status::pass && exhaustive ? Standing::unexpected_pass
                                                     : Standing::unlisted;
}

}  // namespace litmus::results
