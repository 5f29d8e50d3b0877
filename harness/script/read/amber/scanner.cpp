#include "harness/script/read/amber/scanner.h"

#include <fmt/core.h>

#include <algorithm>

namespace litmus::script::amber {
namespace {

constexpr std::string_view blanks = " \t\f";

bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\f'; }

// Amber stops at the first "END", even inside a name or a comment, and then fails. Here it must end
// its line, and not be in a comment of the shader's.
std::size_t find_end(std::string_view line) {
  for (std::size_t at = line.find("END"); at != std::string_view::npos;
       at = line.find("END", at + 1)) {
    const std::size_t after = line.find_first_not_of(blanks, at + 3);
    if (after != std::string_view::npos && line[after] != '#') continue;
    const std::size_t before = line.substr(0, at).find_last_not_of(blanks);
    const bool follows_code = before != std::string_view::npos && line[before] == '}' &&
                              line.find("//") == std::string_view::npos;
    return before == std::string_view::npos || follows_code ? at : std::string_view::npos;
  }
  return std::string_view::npos;
}

}  // namespace

Scanner::Scanner(const SourceText& source) : source_(source), next_(token_from(0)) {}

Token Scanner::token_from(std::size_t at) const {
  const std::string_view text = source_.text();
  const auto or_end = [&](std::size_t found) { return std::min(found, text.size()); };
  while (at < text.size() && (is_blank(text[at]) || text[at] == '\\')) {
    if (text[at] == '\\') {
      const std::size_t after = or_end(text.find_first_not_of(blanks, at + 1));
      if (!text.substr(after).starts_with('\n')) break;
      at = after;
    }
    ++at;
  }
  if (at < text.size() && text[at] == '#') at = or_end(text.find('\n', at));
  if (at == text.size() || text[at] == '\n') return text.substr(at, 1);
  if (text[at] == '"') {
    const std::size_t close = or_end(text.find_first_of("\"\n", at + 1));
    if (!text.substr(close).starts_with('"')) fail(text.substr(at), "expected a closing quote");
    return text.substr(at, close + 1 - at);
  }
  // A number ends where a comment or a percent sign begins, but a name may hold either.
  const bool is_number =
      std::isdigit(static_cast<unsigned char>(text[at])) != 0 || text[at] == '-' || text[at] == '.';
  const auto ends = [&](char c) {
    return is_blank(c) || c == '\n' || c == ',' ||
           (is_number && (c == '#' || c == '%' || c == '\\'));
  };
  std::size_t end = at + 1;
  while (text[at] != ',' && end < text.size() && !ends(text[end])) ++end;
  return text.substr(at, end - at);
}

Token Scanner::take() {
  const Token taken = next_;
  next_ = token_from(offset_of(taken) + taken.size());
  return taken;
}

bool Scanner::accept(std::string_view keyword) {
  if (next_ != keyword) return false;
  take();
  return true;
}

void Scanner::expect(std::string_view keyword) {
  if (!accept(keyword)) expected(keyword);
}

void Scanner::end_statement() {
  if (!at_statement_end()) expected("the end of the line");
  take();
}

bool Scanner::skip_lines() {
  while (next_ == "\n") take();
  return !next_.empty();
}

bool Scanner::continues(Token opener) {
  if (!skip_lines()) fail(opener, fmt::format("this {} has no END", opener));
  return !accept("END");
}

Token Scanner::name(std::string_view what) {
  if (at_statement_end()) expected(what);
  const Token token = take();
  return token.starts_with('"') ? token.substr(1, token.size() - 2) : token;
}

bool Scanner::at_number() const { return parse_number(next_).has_value(); }

Number Scanner::number(std::string_view what) {
  const std::optional<Number> parsed = parse_number(next_);
  if (!parsed) expected(what);
  take();
  return *parsed;
}

std::uint32_t Scanner::word(std::string_view what) {
  const std::optional<std::uint32_t> parsed = parse_word(next_);
  if (!parsed) expected(what);
  take();
  return *parsed;
}

std::uint32_t Scanner::positive(std::string_view what) {
  if (parse_word(next_) == 0U) expected(fmt::format("{} of at least 1", what));
  return word(what);
}

std::string_view Scanner::raw_block(Token opener) {
  if (!at_statement_end()) expected("the end of the line");
  const std::string_view text = source_.text();
  const std::size_t start = offset_of(next_) + next_.size();
  for (std::size_t at = start; at < text.size();) {
    const std::string_view line = text.substr(at, text.find('\n', at) - at);
    if (const std::size_t end = find_end(line); end != std::string_view::npos) {
      next_ = token_from(at + end + 3);
      return text.substr(start, at + end - start);
    }
    at += line.size() + 1;
  }
  fail(opener, fmt::format("this {} has no END", opener));
}

std::string Scanner::statement_from(Token first) const {
  std::string text;
  for (Token token = first; !token.empty() && token != "\n";
       token = token_from(offset_of(token) + token.size())) {
    if (!text.empty() && token != "%") text += ' ';
    text += token;
  }
  return text;
}

void Scanner::expected(std::string_view what) const {
  fail(next_, fmt::format("expected {}, found {}", what,
                          next_.empty()   ? "the end of the file"
                          : next_ == "\n" ? "the end of the line"
                                          : in_quotes(next_)));
}

void Scanner::not_modelled(Token at, std::string_view what) const {
  fail(at, fmt::format("litmus does not model {}", what));
}

}  // namespace litmus::script::amber
