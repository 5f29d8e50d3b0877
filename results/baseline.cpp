#include "results/baseline.h"

#include <fmt/format.h>
#include <strings.h>

#include <algorithm>
#include <map>

#include "results/csv.h"

namespace litmus::results {
namespace {

// Every word of a results.csv, so that one run's output serves as the next one's baseline. Here
// `skip` stands for a line that expects nothing.
constexpr std::array<std::pair<const char*, Status>, 11> listed_statuses{{
    {"Fail", Status::fail},
    {"ExpectedFail", Status::fail},
    {"Crash", Status::error},
    {"Timeout", Status::error},
    {"Missing", Status::error},
    {"Pass", Status::pass},
    {"UnexpectedPass", Status::pass},
    {"Skip", Status::skip},
    {"Warn", Status::skip},
    {"Flake", Status::skip},
    {"KnownFlake", Status::skip},
}};

std::optional<Status> listed_status(std::string_view field) {
  std::string word(trimmed(field.substr(0, field.find('#'))));
  constexpr std::string_view improved = "UnexpectedImprovement(";
  if (strncasecmp(word.c_str(), improved.data(), improved.size()) == 0 && word.ends_with(')')) {
    word = word.substr(improved.size(), word.size() - improved.size() - 1);
  }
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

// Of two lines for one name, a failure outranks the rest and a pass yields to all, so that a short
// list of exceptions can amend a whole run's results.
int precedence(Status listed) {
  return listed == Status::pass ? 0 : listed == Status::skip ? 1 : 2;
}

}  // namespace

Baseline::Baseline(const std::vector<ListEntry>& entries, const std::vector<ListEntry>& flakes)
    : flakes_(flakes) {
  std::size_t position = 0;
  for (const ListEntry& entry : entries) {
    if (entry.text.find_first_not_of(',') == std::string::npos)
      continue;  // a spreadsheet's empty row
    auto [name, status] = parse_expectation(entry);
    Line& line = lines_[std::move(name)];
    if (precedence(status) >= precedence(line.status)) line = {status, entry.where, position++};
  }
}

Standing Baseline::standing_of(const TestResult& result, bool exhaustive) const {
  if (result.unreadable) return Standing::unlisted;
  const Standing standing = listed_standing(result, exhaustive);
  const bool is_broken = result.status == Status::fail || result.status == Status::error;
  const bool surprises =
      standing == Standing::unlisted ? is_broken : standing != Standing::known_failure;
  // A skip or a race is no matter of chance, so a list of flakes cannot hide one.
  const bool may_be_chance = result.status != Status::skip && result.status != Status::racy;
  return surprises && may_be_chance && flakes_.line_matching(result.name) ? Standing::known_flake
                                                                          : standing;
}

Standing Baseline::listed_standing(const TestResult& result, bool exhaustive) const {
  auto line = lines_.find(result.handle());
  if (line == lines_.end()) line = lines_.find(result.name);
  if (line == lines_.end() || line->second.status == Status::skip) return Standing::unlisted;
  const bool listed_as_pass = line->second.status == Status::pass;
  const Status status = result.fails() ? Status::fail : result.status;
  switch (status) {
    case Status::pass:
      return !listed_as_pass && exhaustive ? Standing::unexpected_pass : Standing::unlisted;
    case Status::fail:
    case Status::error:
      return status == line->second.status ? Standing::known_failure : Standing::unlisted;
    case Status::inconclusive:
      // Whether a device reaches a guarded path is chance.
      if (listed_as_pass && !exhaustive) return Standing::unlisted;
      break;
    case Status::racy:
    case Status::skip: break;
  }
  return listed_as_pass ? Standing::pass_not_judged : Standing::failure_not_judged;
}

std::vector<std::string> Baseline::failing_names() const {
  std::vector<std::string> names;
  for (const auto& [name, line] : lines_) {
    if (line.status == Status::fail) names.push_back(name);
  }
  std::ranges::sort(names);
  return names;
}

void Baseline::note_test(const std::string& name) {
  if (const auto line = lines_.find(name); line != lines_.end()) line->second.names_a_test = true;
}

std::vector<std::string> Baseline::unmatched_lines() const {
  std::map<std::size_t, std::string> by_position;
  for (const auto& [name, line] : lines_) {
    if (!line.names_a_test) by_position[line.position] = line.where + ": " + name;
  }
  std::vector<std::string> unmatched;
  unmatched.reserve(by_position.size());
  for (auto& [position, text] : by_position) unmatched.push_back(std::move(text));
  return unmatched;
}

}  // namespace litmus::results
