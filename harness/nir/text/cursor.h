// A place in one line of NIR. Whatever is not as expected throws Unknown, which quotes the line.
#pragma once

#include <algorithm>
#include <charconv>

#include "harness/nir/text/shader.h"

namespace litmus::nir {

class Cursor {
 public:
  explicit Cursor(std::string_view line) : line_(line), rest_(line) {}

  std::string_view line() const { return line_; }
  std::string_view rest() const { return rest_; }
  bool at_digit() const { return !rest_.empty() && rest_[0] >= '0' && rest_[0] <= '9'; }

  [[noreturn]] void refuse(std::string_view what = "a line of NIR is not understood") const {
    constexpr std::size_t longest_quotation = 400;
    throw Unknown(what, line_.substr(0, longest_quotation));
  }

  bool take(std::string_view text) {
    if (!rest_.starts_with(text)) return false;
    rest_.remove_prefix(text.size());
    return true;
  }
  void expect(std::string_view text) {
    if (!take(text)) refuse();
  }
  void skip_spaces() {
    while (!rest_.empty() && rest_[0] == ' ') rest_.remove_prefix(1);
  }
  // Only a comment may be left.
  void expect_end() {
    skip_spaces();
    if (!rest_.empty() && !rest_.starts_with("//")) refuse();
  }

  std::string_view take_count(std::size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }
  // Up to the mark, which is left, or to the end of the line.
  std::string_view until(char mark) { return take_count(rest_.find(mark)); }
  // Up to the mark, which must be there and is dropped.
  std::string_view through(std::string_view mark) {
    const std::string_view taken = take_count(rest_.find(mark));
    expect(mark);
    return taken;
  }
  std::string_view identifier() {
    const auto* end = std::ranges::find_if_not(rest_, [](char c) {
      return (c >= 'a' && c <= 'z') || c == '_' || (c >= '0' && c <= '9') || (c >= 'A' && c <= 'Z');
    });
    if (end == rest_.begin()) refuse();
    return take_count(static_cast<std::size_t>(end - rest_.begin()));
  }

  template <typename Number>
  Number number(int base = 10) {
    Number value{};
    const auto [end, error] =
        std::from_chars(rest_.data(), rest_.data() + rest_.size(), value, base);
    if (error != std::errc{}) refuse();
    rest_.remove_prefix(static_cast<std::size_t>(end - rest_.data()));
    return value;
  }
  // The number of a value or a block, after its `%` or `b`.
  std::uint32_t index(std::string_view prefix) {
    expect(prefix);
    const auto value = number<std::uint32_t>();
    if (value >= most_values) refuse("the NIR has too many values or blocks");
    return value;
  }

 private:
  std::string_view line_;
  std::string_view rest_;
};

}  // namespace litmus::nir
