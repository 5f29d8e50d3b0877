#include "results/list_file.h"

#include <fmt/format.h>

#include "results/input_file.h"
#include "results/result.h"

namespace litmus::results {

std::string_view trimmed(std::string_view text) {
  constexpr std::array<std::string_view, 4> spaces{" ", "\t", "\u00A0", "\uFEFF"};
  for (std::size_t before = std::string_view::npos; before != text.size();) {
    before = text.size();
    for (const std::string_view space : spaces) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

std::vector<ListEntry> parse_list(std::string_view text, std::string_view file) {
  if (text.find('\0') != std::string_view::npos) {
    throw BadInput(fmt::format("{}:1: expected UTF-8 text, but this is UTF-16 or binary", file));
  }
  std::vector<ListEntry> entries;
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(line.size());
    if (text.starts_with('\r')) text.remove_prefix(1);
    if (text.starts_with('\n')) text.remove_prefix(1);
    const std::string_view entry = trimmed(line);
    if (entry.empty() || entry.starts_with('#')) continue;
    entries.push_back({fmt::format("{}:{}", file, number), std::string(entry)});
  }
  return entries;
}

std::vector<ListEntry> read_lists(const std::vector<std::string>& paths) {
  std::vector<ListEntry> entries;
  for (const std::string& path : paths) {
    for (ListEntry& entry : parse_list(read_input(path), path)) entries.push_back(std::move(entry));
  }
  return entries;
}

}  // namespace litmus::results
