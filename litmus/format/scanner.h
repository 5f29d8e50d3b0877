// The tokens of the file formats. Blanks and comments are skipped after every token, so the
// scanner always rests on the next one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "litmus/test.h"

namespace litmus::format {

// `//` is always one. herd's are `(* *)` and `<< >>`, which mean something else in C code.
enum class Comments : std::uint8_t { herd, c, herd_and_c };

class Scanner {
 public:
  using Position = std::size_t;

  // Refuses a file that is too large, or is marked as UTF-16.
  Scanner(std::string_view text, std::string_view file, Comments comments = Comments::herd);

  // From the end of the next token on.
  void set_comments(Comments comments) { comments_ = comments; }
  void skip_comment(std::string_view closer);

  std::string_view file() const { return file_; }
  Position position() const { return position_; }
  bool at_end() const { return position_ == text_.size(); }
  bool at_line_start() const;
  char peek() const { return at_end() ? '\0' : text_[position_]; }

  // Letters, digits and underscores; empty if there are none here.
  std::string_view peek_word() const;
  std::string_view rest() const { return text_.substr(position_); }
  std::string_view rest_of_line() const;
  std::string_view text_since(Position start) const;
  void advance(std::size_t bytes);

  bool accept(std::string_view symbol);
  bool accept_word(std::string_view word);
  void expect(std::string_view symbol);
  void expect_word(std::string_view word);

  // In each, `what` completes the message "expected ...".
  std::string_view word(std::string_view what);
  std::string_view identifier(std::string_view what);
  std::uint32_t numbered(std::string_view prefix, std::string_view what);  // such as r12
  void expect_on_this_line(std::string_view what) const;

  bool at_value() const;
  Value value();
  Comparison comparison();
  std::string quoted();

  [[noreturn]] void expected(std::string_view what) const;
  [[noreturn]] void fail(Position where, std::string_view message) const;

 private:
  void skip_blanks();
  void skip_past(std::string_view closer);
  std::string describe_next() const;

  std::string_view text_;
  std::string_view file_;
  Comments comments_;
  Position position_ = 0;
  Position token_end_ = 0;
};

// The file's name without its folder and extension.
std::string stem_of(std::string_view file);

}  // namespace litmus::format
