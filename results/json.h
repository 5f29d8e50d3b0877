// Results to and from JSON text.
#pragma once

#include <iosfwd>
#include <string>
#include <string_view>

#include "results/result.h"

namespace litmus::results {

inline constexpr int report_format = 1;

// A report is head, then the tests with commas between them, then tail.
std::string json_head(const Heading& heading, const Summary& summary);
std::string json_of(const TestResult& result);
inline constexpr std::string_view json_tail = "\n]}\n";

// Throws BadInput.
TestResult parse_result(std::string_view text);
Report parse_report(std::istream& text, std::string_view file);
Report read_report(const std::string& path);

// As a report spells them. A standing of `unlisted` has no name.
std::string_view name_of(Standing standing);
std::string_view name_of(Finding::Kind kind);
std::string_view name_of(Finding::Stage stage);

// In both, bytes that are not UTF-8 become U+FFFD.
std::string json_string(std::string_view text);
std::string valid_utf8(std::string_view text);

}  // namespace litmus::results
