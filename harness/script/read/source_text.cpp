#include "harness/script/read/source_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "harness/script/read/limits.h"
#include "litmus/format/format.h"

namespace litmus::script {

std::string path_beside(const std::string& from, std::string_view name) {
  return (std::filesystem::path(from).parent_path() / name).string();
}

SourceText::SourceText(std::string file, std::string_view contents) : file_(std::move(file)) {
  if (contents.size() > input_limits::file_bytes) {
    fail(text_, fmt::format("expected a file of at most {} MiB", input_limits::file_bytes >> 20));
  }
  if (contents.starts_with("\xFF\xFE") || contents.starts_with("\xFE\xFF")) {
    fail(text_, "expected UTF-8 text, found UTF-16; save the file as UTF-8");
  }
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (contents.starts_with(byte_order_mark)) contents.remove_prefix(byte_order_mark.size());
  text_.reserve(contents.size());
  for (std::size_t at = 0; at < contents.size(); ++at) {
    if (contents[at] == '\r' && contents.substr(at + 1).starts_with('\n')) continue;
    if (contents[at] == '\0') fail(text().substr(text_.size()), "expected text, found a zero byte");
    text_ += contents[at] == '\r' ? '\n' : contents[at];
    if (text_.back() == '\n') line_starts_.push_back(text_.size());
  }
}

std::string_view SourceText::line(std::size_t number) const {
  if (number == 0 || number > line_starts_.size()) return text().substr(text_.size());
  const std::string_view rest = text().substr(line_starts_[number - 1]);
  return rest.substr(0, rest.find('\n'));
}

std::size_t SourceText::line_of(std::string_view part) const {
  return std::ranges::upper_bound(line_starts_, part.data() - text_.data()) - line_starts_.begin();
}

std::string SourceText::where(std::string_view part) const {
  return fmt::format("{}:{}", file_, line_of(part));
}

void SourceText::fail(std::string_view part, std::string_view message) const {
  const std::size_t column = part.data() - text_.data() - line_starts_[line_of(part) - 1] + 1;
  throw ParseError(fmt::format("{}:{}: {}", where(part), column, message));
}

std::string in_quotes(std::string_view token) {
  constexpr std::size_t longest = 60;
  std::string text = "'";
  for (const unsigned char c : token.substr(0, longest)) {
    text +=
        c >= ' ' && c <= '~' ? std::string(1, static_cast<char>(c)) : fmt::format("\\x{:02x}", c);
  }
  return text + (token.size() > longest ? "...'" : "'");
}

}  // namespace litmus::script
