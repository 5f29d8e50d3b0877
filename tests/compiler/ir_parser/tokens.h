// IR text as words, single marks and line ends. A comment runs from ';' to the end of its line.
#pragma once

#include <cstddef>
#include <string_view>

#include "compiler/ir/ir.h"

namespace litmus::compiler {

class Tokens {
 public:
  explicit Tokens(std::string_view text);

  std::string_view peek() const { return text_.substr(start_, size_); }
  bool at_end() const { return size_ == 0; }
  bool at_end_of_line() const { return at_end() || peek() == "\n"; }

  bool take(std::string_view token);
  void skip_blank_lines();

  // These throw InvalidIr, saying what was expected and where.
  void expect(std::string_view token);
  std::string_view word(std::string_view what);
  Word number(Word largest, std::string_view prefix = "");
  void end_line();
  [[noreturn]] void fail(std::string_view expected) const;

 private:
  void advance();

  std::string_view text_;
  std::size_t start_ = 0;
  std::size_t size_ = 0;
};

}  // namespace litmus::compiler
