// The lists that Mesa's CI keeps: one entry a line, with `#` comments.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace litmus::results {

struct ListEntry {
  std::string where;  // "file:line"
  std::string text;
};

// Without a byte-order mark, comments, blank lines or surrounding space. Throws BadInput.
std::vector<ListEntry> parse_list(std::string_view text, std::string_view file);
std::vector<ListEntry> read_lists(const std::vector<std::string>& paths);

std::string_view trimmed(std::string_view text);

}  // namespace litmus::results
