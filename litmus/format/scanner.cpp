#include "litmus/format/scanner.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <limits>

#include "litmus/format/format.h"
#include "litmus/format/words.h"
#include "litmus/limits.h"

namespace litmus::format {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
constexpr std::string_view no_break_space = "\xC2\xA0";
constexpr std::size_t longest_quotation = 40;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_blank(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
bool is_word_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_digit(c) || c == '_';
}
bool continues_code_point(char c) { return (static_cast<unsigned char>(c) & 0xC0) == 0x80; }

std::optional<std::uint32_t> to_number(std::string_view digits, int base) {
  std::uint32_t number = 0;
  const auto [stop, error] =
      std::from_chars(digits.data(), digits.data() + digits.size(), number, base);
  if (error != std::errc{} || stop != digits.data() + digits.size()) return std::nullopt;
  return number;
}

}  // namespace

Scanner::Scanner(std::string_view text, std::string_view file, Comments comments)
    : text_(text), file_(file), comments_(comments) {
  if (text_.size() > limits::file_bytes) {
    fail(0, fmt::format("expected a file of at most {} bytes", limits::file_bytes));
  }
  if (text_.starts_with("\xFF\xFE") || text_.starts_with("\xFE\xFF")) {
    fail(0, "expected UTF-8 text, found UTF-16; save the file as UTF-8");
  }
  if (text_.starts_with(byte_order_mark)) text_.remove_prefix(byte_order_mark.size());
  skip_blanks();
}

void Scanner::skip_past(std::string_view closer) {
  const std::size_t end = text_.find(closer, position_ + 2);
  if (end == std::string_view::npos) {
    fail(position_, fmt::format("expected '{}' to close this comment", closer));
  }
  position_ = end + closer.size();
}

void Scanner::skip_comment(std::string_view closer) {
  skip_past(closer);
  skip_blanks();
}

void Scanner::skip_blanks() {
  while (!at_end()) {
    const char next = text_[position_];
    if (is_word_character(next)) return;
    if (is_blank(next)) {
      ++position_;
    } else if (rest().starts_with("//")) {
      position_ += rest_of_line().size();
    } else if (comments_ != Comments::herd && rest().starts_with("/*")) {
      skip_past("*/");
    } else if (comments_ != Comments::c && rest().starts_with("(*")) {
      skip_past("*)");
    } else if (comments_ != Comments::c && rest().starts_with("<<")) {
      skip_past(">>");
    } else if (rest().starts_with(no_break_space)) {
      position_ += no_break_space.size();
    } else {
      return;
    }
  }
}

bool Scanner::at_line_start() const {
  const std::string_view gap = text_.substr(token_end_, position_ - token_end_);
  return at_end() || token_end_ == 0 || gap.find_first_of("\r\n") != std::string_view::npos;
}

std::string_view Scanner::peek_word() const {
  std::size_t end = position_;
  while (end < text_.size() && is_word_character(text_[end])) ++end;
  return text_.substr(position_, end - position_);
}

std::string_view Scanner::rest_of_line() const {
  return rest().substr(0, rest().find_first_of("\r\n"));
}

std::string_view Scanner::text_since(Position start) const {
  return text_.substr(start, token_end_ - start);
}

void Scanner::advance(std::size_t bytes) {
  token_end_ = position_ += bytes;
  skip_blanks();
}

bool Scanner::accept(std::string_view symbol) {
  if (peek() != symbol.front() || !rest().starts_with(symbol)) return false;
  advance(symbol.size());
  return true;
}

bool Scanner::accept_word(std::string_view word) {
  if (peek() != word.front() || peek_word() != word) return false;
  advance(word.size());
  return true;
}

void Scanner::expect(std::string_view symbol) {
  if (!accept(symbol)) expected(fmt::format("'{}'", symbol));
}

void Scanner::expect_word(std::string_view word) {
  if (!accept_word(word)) expected(fmt::format("'{}'", word));
}

std::string_view Scanner::word(std::string_view what) {
  const std::string_view found = peek_word();
  if (found.empty()) expected(what);
  advance(found.size());
  return found;
}

std::string_view Scanner::identifier(std::string_view what) {
  if (is_digit(peek())) expected(what);
  return word(what);
}

std::uint32_t Scanner::numbered(std::string_view prefix, std::string_view what) {
  const std::string_view found = peek_word();
  if (!found.starts_with(prefix)) expected(what);
  const std::optional<std::uint32_t> number = to_number(found.substr(prefix.size()), 10);
  if (!number) expected(what);
  advance(found.size());
  return *number;
}

void Scanner::expect_on_this_line(std::string_view what) const {
  if (at_line_start()) fail(token_end_, fmt::format("expected {} before the line ends", what));
}

bool Scanner::at_value() const { return is_digit(peek()) || peek() == '-'; }

Value Scanner::value() {
  const bool negative = accept("-");
  const std::string_view digits = peek_word();
  const bool is_hex = digits.starts_with("0x");
  const auto magnitude = is_hex ? to_number(digits.substr(2), 16) : to_number(digits, 10);
  constexpr auto most_negative = static_cast<std::uint32_t>(std::numeric_limits<Value>::min());
  if (!magnitude || (negative && *magnitude > most_negative)) {
    expected("a number that fits in 32 bits");
  }
  advance(digits.size());
  return static_cast<Value>(negative ? 0U - *magnitude : *magnitude);
}

Comparison Scanner::comparison() {
  for (const std::size_t length : {2, 1}) {
    const std::string_view symbol = rest().substr(0, length);
    if (const auto found = comparison_words.find(symbol)) {
      advance(symbol.size());
      return *found;
    }
  }
  if (!accept("=")) expected("a comparison: ==, !=, <, <=, > or >=");
  return Comparison::equal;
}

std::string Scanner::quoted() {
  if (peek() != '"') expected("a quoted string");
  std::string content;
  for (std::size_t i = position_ + 1; i < text_.size(); ++i) {
    const char current = text_[i];
    const char next = i + 1 < text_.size() ? text_[i + 1] : '\0';
    if (current == '"') {
      advance(i + 1 - position_);
      return content;
    }
    if (current == '\\' && (next == '"' || next == '\\' || next == 'n' || next == 'r')) {
      content += next == 'n' ? '\n' : next == 'r' ? '\r' : next;
      ++i;
    } else if (current != '\r' || next != '\n') {
      content += current;
    }
  }
  fail(position_, "expected '\"' to close this string");
}

std::string Scanner::describe_next() const {
  if (at_end()) return "the end of the file";
  if (const std::string_view found = peek_word(); !found.empty()) {
    return fmt::format("'{}'", found.substr(0, longest_quotation));
  }
  if (peek() > ' ' && peek() <= '~') return fmt::format("'{}'", peek());
  const auto byte = static_cast<unsigned char>(peek());
  return fmt::format("byte {:#04x}, which is not printable ASCII", byte);
}

void Scanner::expected(std::string_view what) const {
  fail(at_end() ? token_end_ : position_,
       fmt::format("expected {}, found {}", what, describe_next()));
}

void Scanner::fail(Position where, std::string_view message) const {
  std::size_t line = 1;
  std::size_t column = 1;
  for (std::size_t i = 0; i < where; ++i) {
    if (text_[i] == '\n' || (text_[i] == '\r' && !text_.substr(i).starts_with("\r\n"))) {
      ++line;
      column = 1;
    } else if (!continues_code_point(text_[i])) {
      ++column;
    }
  }
  throw ParseError(fmt::format("{}:{}:{}: {}", file_, line, column, message));
}

std::string stem_of(std::string_view file) {
  file.remove_prefix(file.rfind('/') + 1);  // npos + 1 is 0
  return std::string(file.substr(0, file.rfind('.')));
}

}  // namespace litmus::format
