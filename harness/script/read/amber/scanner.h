// AmberScript's tokens. A statement ends with its line, unless a backslash continues that.
#pragma once

#include <map>

#include "harness/script/read/limits.h"
#include "harness/script/read/number.h"
#include "harness/script/read/source_text.h"

namespace litmus::script::amber {

// A view of the source: "\n" at the end of a line, and empty at the end of the file.
using Token = std::string_view;

class Scanner {
 public:
  explicit Scanner(const SourceText& source);

  const SourceText& source() const { return source_; }
  Token peek() const { return next_; }
  Token take();
  bool accept(std::string_view keyword);
  void expect(std::string_view keyword);

  bool at_statement_end() const { return next_.empty() || next_ == "\n"; }
  void end_statement();
  // Passes over blank lines, and returns whether there is more.
  bool skip_lines();
  // Passes over blank lines, and returns false after taking the END of the block.
  bool continues(Token opener);

  // In each, `what` completes the message "expected ...".
  Token name(std::string_view what);  // quotes are dropped
  bool at_number() const;
  Number number(std::string_view what);
  std::uint32_t word(std::string_view what);
  std::uint32_t positive(std::string_view what);

  // The lines after this statement, as they stand, up to their END.
  std::string_view raw_block(Token opener);
  // From `first` to the end of its statement, on one line.
  std::string statement_from(Token first) const;

  [[noreturn]] void expected(std::string_view what) const;
  [[noreturn]] void fail(Token at, std::string_view message) const { source_.fail(at, message); }
  [[noreturn]] void not_modelled(Token at, std::string_view what) const;

 private:
  Token token_from(std::size_t at) const;
  std::size_t offset_of(Token token) const { return token.data() - source_.text().data(); }

  const SourceText& source_;
  Token next_;
};

// What a script declares by name. Names are views of its source.
template <typename Value>
class Declared {
 public:
  explicit Declared(std::string kind) : kind_(std::move(kind)) {}

  Value& add(const Scanner& in, Token name, Value value) {
    if (values_.size() == input_limits::declarations) {
      in.fail(name, "expected at most " + std::to_string(values_.size()) + " " + kind_ + "s");
    }
    const auto [place, is_new] = values_.emplace(name, std::move(value));
    if (!is_new) in.fail(name, "there is already a " + kind_ + " named " + in_quotes(name));
    return place->second;
  }
  const Value* find(Token name) const {
    const auto found = values_.find(name);
    return found == values_.end() ? nullptr : &found->second;
  }
  // The one that the next token names.
  Value& take(Scanner& in) {
    const Token name = in.name("the name of a " + kind_);
    const auto found = values_.find(name);
    if (found == values_.end()) {
      in.fail(name,
              "expected the name of a " + kind_ + " declared above, found " + in_quotes(name));
    }
    return found->second;
  }

 private:
  std::string kind_;
  std::map<Token, Value> values_;
};

}  // namespace litmus::script::amber
