#include "tests/compiler/ir_parser/tokens.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>

#include "compiler/errors.h"

namespace litmus::compiler {
namespace {

bool is_in_word(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

}  // namespace

Tokens::Tokens(std::string_view text) : text_(text) {
  advance();
  skip_blank_lines();
}

void Tokens::advance() {
  start_ = std::min(text_.find_first_not_of(" \t\r", start_ + size_), text_.size());
  if (text_.substr(start_).starts_with(';')) {
    start_ = std::min(text_.find('\n', start_), text_.size());
  }
  const std::string_view rest = text_.substr(start_);
  size_ = std::find_if_not(rest.begin(), rest.end(), is_in_word) - rest.begin();
  if (size_ == 0 && !rest.empty()) size_ = 1;
}

bool Tokens::take(std::string_view token) {
  if (peek() != token) return false;
  advance();
  return true;
}

void Tokens::skip_blank_lines() {
  while (peek() == "\n") advance();
}

void Tokens::expect(std::string_view token) {
  if (!take(token)) fail(fmt::format("'{}'", token));
}

std::string_view Tokens::word(std::string_view what) {
  const std::string_view found = peek();
  if (at_end() || !is_in_word(found[0])) fail(what);
  advance();
  return found;
}

Word Tokens::number(Word largest, std::string_view prefix) {
  const std::string_view digits = peek().starts_with(prefix) ? peek().substr(prefix.size()) : "";
  Word found = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), found);
  if (error != std::errc{} || end != digits.end() || found > largest) {
    fail(prefix.empty() ? fmt::format("a number up to {}", largest) : "a block");
  }
  advance();
  return found;
}

void Tokens::end_line() {
  if (!at_end_of_line()) fail("the end of the line");
  skip_blank_lines();
}

void Tokens::fail(std::string_view expected) const {
  const std::string_view before = text_.substr(0, start_);
  const std::size_t line = std::count(before.begin(), before.end(), '\n') + 1;
  const std::size_t column = start_ - before.rfind('\n');
  throw InvalidIr(fmt::format("{}:{}: expected {}", line, column, expected));
}

}  // namespace litmus::compiler
