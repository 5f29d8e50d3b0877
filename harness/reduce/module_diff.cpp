#include "harness/reduce/module_diff.h"

#include <algorithm>
#include <cctype>
#include <functional>
#include <map>

#include "results/line_diff.h"

namespace litmus::harness {
namespace {

// Without the header's comments, and without the indentation, which depends on the ids' lengths.
std::vector<std::string_view> instruction_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  for (std::string_view line : results::split_lines(text)) {
    line.remove_prefix(std::min(line.size(), line.find_first_not_of(' ')));
    if (!line.starts_with(';')) lines.push_back(line);
  }
  return lines;
}

// The disassembler names types and constants by what they are, and all else by number.
bool is_numbered(std::string_view word) {
  return word.size() > 1 && word[0] == '%' &&
         (std::isdigit(static_cast<unsigned char>(word[1])) != 0 ||
          word.find("_struct_") != std::string_view::npos);
}

std::string_view first_word(std::string_view line) { return line.substr(0, line.find(' ')); }

std::string with_ids_renamed(const std::vector<std::string_view>& lines,
                             const std::function<std::string(std::string_view)>& rename) {
  std::string text;
  for (std::string_view line : lines) {
    while (!line.empty()) {
      const std::string_view word = first_word(line);
      text += is_numbered(word) ? rename(word) : std::string(word);
      line.remove_prefix(std::min(line.size(), word.size() + 1));
      if (!line.empty()) text += ' ';
    }
    text += '\n';
  }
  return text;
}

}  // namespace

std::vector<std::string> module_diff(std::string_view before, std::string_view after) {
  const std::vector<std::string_view> a = instruction_lines(before);
  const std::vector<std::string_view> b = instruction_lines(after);
  if (std::max(a.size(), b.size()) > results::most_lines_compared)
    return results::line_diff(before, after);

  const auto blank = [](std::string_view) { return std::string("%"); };
  const std::string blank_a = with_ids_renamed(a, blank);
  const std::string blank_b = with_ids_renamed(b, blank);
  std::map<std::string_view, std::string> names;
  std::size_t i = 0;
  std::size_t j = 0;
  for (const std::string& line :
       results::whole_diff(results::split_lines(blank_a), results::split_lines(blank_b))) {
    if (line[0] == ' ') names[first_word(b[j])] = first_word(a[i]);
    if (line[0] != '+') ++i;
    if (line[0] != '-') ++j;
  }
  const auto name_in_before = [&](std::string_view id) {
    return names.contains(id) ? names[id] : "%new_" + std::string(id.substr(1));
  };
  return results::line_diff(with_ids_renamed(a, [](auto id) { return std::string(id); }),
                            with_ids_renamed(b, name_in_before));
}

}  // namespace litmus::harness
