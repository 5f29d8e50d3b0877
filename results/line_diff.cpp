#include "results/line_diff.h"

#include <algorithm>
#include <cstdint>

namespace litmus::results {

constexpr std::size_t context_lines = 3;

std::vector<std::string_view> split_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(text.size(), lines.back().size() + 1));
  }
  return lines;
}

std::vector<std::string> whole_diff(const std::vector<std::string_view>& a,
                                    const std::vector<std::string_view>& b) {
  // common[i][j] is the length of the longest common subsequence of a[i..] and b[j..].
  std::vector common(a.size() + 1, std::vector<std::uint16_t>(b.size() + 1));
  for (std::size_t i = a.size(); i-- > 0;) {
    for (std::size_t j = b.size(); j-- > 0;) {
      common[i][j] =
          a[i] == b[j] ? common[i + 1][j + 1] + 1 : std::max(common[i + 1][j], common[i][j + 1]);
    }
  }
  std::vector<std::string> lines;
  for (std::size_t i = 0, j = 0; i < a.size() || j < b.size();) {
    if (i < a.size() && j < b.size() && a[i] == b[j]) {
      lines.push_back(' ' + std::string(a[i++]));
      ++j;
    } else if (j == b.size() || (i < a.size() && common[i + 1][j] >= common[i][j + 1])) {
      lines.push_back('-' + std::string(a[i++]));
    } else {
      lines.push_back('+' + std::string(b[j++]));
    }
  }
  return lines;
}

std::vector<std::string> line_diff(std::string_view before, std::string_view after) {
  const auto a = split_lines(before);
  const auto b = split_lines(after);
  if (std::max(a.size(), b.size()) > most_lines_compared) return {" (too long to compare)"};
  const std::vector<std::string> lines = whole_diff(a, b);
  std::vector<std::string> shown;
  bool in_gap = false;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const auto first = lines.begin() + (i - std::min(i, context_lines));
    const auto last = lines.begin() + std::min(lines.size(), i + context_lines + 1);
    const bool near_change =
        std::any_of(first, last, [](const auto& line) { return line[0] != ' '; });
    if (near_change && in_gap && !shown.empty()) shown.emplace_back(" ...");
    if (near_change) shown.push_back(lines[i]);
    in_gap = !near_change;
  }
  return shown;
}

}  // namespace litmus::results
