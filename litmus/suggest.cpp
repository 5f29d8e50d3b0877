#include "litmus/suggest.h"

#include <algorithm>
#include <cctype>
#include <numeric>

namespace litmus {
namespace {

std::string without_case_or_dashes(std::string_view word) {
  std::string folded;
  for (const unsigned char c : word.substr(std::min(word.find_first_not_of('-'), word.size())))
    folded += c == '-' ? '_' : static_cast<char>(std::tolower(c));
  return folded;
}

// A slip adds, drops or changes a letter, or swaps two neighbours.
std::size_t slips_between(std::string_view a, std::string_view b) {
  std::vector<std::vector<std::size_t>> slips(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  std::iota(slips[0].begin(), slips[0].end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    slips[i][0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      slips[i][j] = std::min({slips[i - 1][j] + 1, slips[i][j - 1] + 1,
                              slips[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        slips[i][j] = std::min(slips[i][j], slips[i - 2][j - 2] + 1);
    }
  }
  return slips.back().back();
}

}  // namespace

std::vector<std::string> close_words(std::string_view word,
                                     const std::vector<std::string>& candidates) {
  constexpr std::size_t longest_word = 200;
  constexpr std::size_t shortest_prefix = 3;
  const std::string given = without_case_or_dashes(word.substr(0, longest_word));
  const std::size_t most_slips = std::min<std::size_t>((given.size() + 1) / 3, 3);
  std::vector<std::pair<std::size_t, std::string>> ranked;
  for (const std::string& candidate : candidates) {
    const std::string known = without_case_or_dashes(candidate);
    const std::size_t slips = slips_between(given, known);
    const bool is_prefix = std::min(given.size(), known.size()) >= shortest_prefix &&
                           (known.starts_with(given) || given.starts_with(known));
    if (is_prefix || slips <= most_slips) ranked.emplace_back(slips, candidate);
  }
  std::ranges::stable_sort(ranked, {}, [](const auto& each) { return each.first; });
  std::vector<std::string> words;
  words.reserve(ranked.size());
  for (auto& [slips, candidate] : ranked) words.push_back(std::move(candidate));
  return words;
}

std::string did_you_mean(std::string_view word, const std::vector<std::string>& candidates) {
  const std::vector<std::string> close = close_words(word, candidates);
  return close.empty() ? "" : " Did you mean `" + close.front() + "`?";
}

std::string one_of(const std::vector<std::string>& words) {
  std::string text;
  for (const std::string& word : words) {
    if (&word != &words.front()) text += &word == &words.back() ? " or " : ", ";
    text += word;
  }
  return text;
}

}  // namespace litmus
