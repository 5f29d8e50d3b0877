// A test's name as a CSV field, and back.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace litmus::results {

// Quoted as RFC 4180 asks. Text that a spreadsheet would run as a formula gets a leading
// apostrophe.
std::string csv_field(std::string_view text);

// The fields of one line, trimmed and unquoted. Nothing if a quote is left open.
std::optional<std::vector<std::string>> csv_fields(std::string_view line);

}  // namespace litmus::results
