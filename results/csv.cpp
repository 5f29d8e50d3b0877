#include "results/csv.h"

#include <fmt/format.h>

#include "results/list_file.h"
#include "results/report_format.h"
#include "results/text.h"
#include "results/worth.h"

namespace litmus::results {
namespace {

bool looks_like_formula(std::string_view text) {
  const auto first = text.find_first_not_of("' \t");
  return first != std::string_view::npos && text.find_first_of("=+-@") == first;
}

// deqp-runner's words. It counts Warn as a success that is not a pass, which is what racy and
// inconclusive are.
std::string_view deqp_word(Status status) {
  switch (status) {
    case Status::pass: return "Pass";
    case Status::fail: return "Fail";
    case Status::skip: return "Skip";
    case Status::racy:
    case Status::inconclusive: return "Warn";
    case Status::error: break;
  }
  return "Crash";
}

std::string deqp_status(const TestResult& result) {
  // A known error stays a Crash, so that the file can serve as the next baseline.
  if (result.standing == Standing::known_failure && result.fails()) return "ExpectedFail";
  if (result.standing == Standing::known_flake) return "KnownFlake";
  if (result.standing == Standing::unexpected_pass ||
      result.standing == Standing::failure_not_judged) {
    return fmt::format("UnexpectedImprovement({})", deqp_word(result.status));
  }
  return std::string(deqp_word(result.fails() ? Status::fail : result.status));
}

std::string csv_entry(const TestResult& result) {
  return fmt::format("{},{},{:.6f}\n", csv_field(result.name), deqp_status(result), result.seconds);
}

std::string csv_entry_with_worth(const TestResult& result) {
  std::string row = csv_entry(result);
  return row.insert(row.size() - 1,
                    fmt::format(",{}", result.worth ? worth_names.at(index(*result.worth)) : ""));
}

}  // namespace

std::string csv_field(std::string_view text) {
  std::string field = (looks_like_formula(text) ? "'" : "") + printable(text);
  if (field.find_first_of(",;\"#\t\n") == std::string::npos) return field;
  std::string quoted = "\"";
  for (const char c : field) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

std::optional<std::vector<std::string>> csv_fields(std::string_view line) {
  std::vector<std::string> fields(1);
  bool quoted = false;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (quoted && line.substr(i, 2) == "\"\"") {
      fields.back() += line[i++];
    } else if (line[i] == '"' && (quoted || trimmed(fields.back()).empty())) {
      quoted = !quoted;
    } else if (line[i] == ',' && !quoted) {
      fields.emplace_back();
    } else {
      fields.back() += line[i];
    }
  }
  if (quoted) return std::nullopt;
  for (std::string& field : fields) {
    field = std::string(trimmed(field));
    if (field.starts_with('\'') && looks_like_formula(field)) field.erase(0, 1);
  }
  return fields;
}

ReportFormat csv_format(const Environment& environment) {
  return {[](const Heading&, const Summary&) { return std::string(); },
          is_sampled(environment) ? csv_entry_with_worth : csv_entry, "", ""};
}

}  // namespace litmus::results
