#include "harness/script/answer/quotes.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <fstream>

#include "results/list_file.h"

namespace litmus::script {
namespace {

constexpr std::size_t longest_quote = 160;

std::string quote_line(const std::string& file, std::string_view digits) {
  std::size_t number = 0;
  std::from_chars(digits.begin(), digits.end(), number);
  std::error_code ignored;
  if (number == 0 || !std::filesystem::is_regular_file(file, ignored)) return "";
  std::ifstream stream(file);
  std::string line;
  for (std::size_t i = 0; i < number; ++i) {
    if (!std::getline(stream, line)) return "";
  }
  if (line.ends_with('\r')) line.pop_back();
  return fmt::format("{:>6} | {}\n", number, results::trimmed(line).substr(0, longest_quote));
}

}  // namespace

std::string quote_lines(const Script& script, std::span<const std::string> lines) {
  std::string text;
  for (auto line = lines.begin(); line != lines.end(); ++line) {
    if (std::find(lines.begin(), line, *line) != line) continue;
    const auto file = std::ranges::find_if(
        script.files, [&](const std::string& each) { return line->starts_with(each + ':'); });
    if (file != script.files.end())
      text += quote_line(*file, std::string_view(*line).substr(file->size() + 1));
  }
  return text;
}

}  // namespace litmus::script
