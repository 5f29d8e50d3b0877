#include "harness/script/read/comments.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "harness/script/read/launch.h"
#include "harness/script/read/limits.h"

namespace litmus::script {
namespace {

std::string_view after_blanks(std::string_view text, std::string_view blanks = " \t") {
  return text.substr(std::min(text.find_first_not_of(blanks), text.size()));
}

// Reads what follows the @ on one line.
class CommentParser {
 public:
  CommentParser(const SourceText& source, Comments& comments)
      : source_(source), comments_(comments) {}

  void parse(std::string_view line) {
    rest_ = line.substr(1);
    const std::string_view keyword = take();
    if (keyword == "Input") {
      inputs();
    } else if (keyword == "Output") {
      expect(":");
      const Quantifier quantifier = parse_quantifier();
      comments_.outputs.push_back({line, quantifier, any_of(0)});
      accept(",");
    } else if (keyword == "Filter") {
      if (comments_.filter) source_.fail(line, "expected only one @Filter; join them with `and`");
      expect(":");
      comments_.filter = {line, Quantifier::for_all, any_of(0)};
    } else if (keyword == "Config") {
      config(line);
    } else {
      // Others are just comments, but a slip must not drop a claim in silence.
      if (peek() != ":") return;
      source_.fail(line, "expected @Input, @Output, @Filter or @Config, found " +
                             in_quotes(line.substr(0, keyword.size() + 1)));
    }
    if (!peek().empty()) expected("the end of the line");
  }

 private:
  std::string_view peek() const {
    const std::string_view text = after_blanks(rest_);
    if (text.empty()) return text;
    if (std::string_view("=!<>").find(text[0]) != std::string_view::npos) {
      return text.substr(0, text.substr(1).starts_with('=') ? 2 : 1);
    }
    if (text[0] != '%' && text[0] != '-' && !is_word_character(text[0])) return text.substr(0, 1);
    const auto* end = std::find_if(text.begin() + 1, text.end(),
                                   [](char c) { return !is_word_character(c) && c != '.'; });
    return {text.begin(), end};
  }

  std::string_view take() {
    const std::string_view token = peek();
    rest_ = {token.end(), rest_.end()};
    return token;
  }

  bool accept(std::string_view token) {
    if (peek() != token) return false;
    take();
    return true;
  }

  void expect(std::string_view token) {
    if (!accept(token)) expected(in_quotes(token));
  }

  [[noreturn]] void expected(std::string_view what) const {
    source_.fail(peek(), fmt::format("expected {}, found {}", what,
                                     peek().empty() ? "the end of the line" : in_quotes(peek())));
  }

  std::uint32_t count(std::string_view what, std::uint32_t least) {
    const std::optional<std::uint32_t> parsed = parse_word(peek());
    if (!parsed || *parsed < least) expected(what);
    take();
    return *parsed;
  }

  Number number(std::string_view what) {
    const std::optional<Number> parsed = parse_number(peek());
    if (!parsed) expected(what);
    if (++values_ > input_limits::claimed_values) too_many_values();
    take();
    return *parsed;
  }

  [[noreturn]] void too_many_values() const {
    source_.fail(peek(), fmt::format("expected at most {} values in all comments",
                                     input_limits::claimed_values));
  }

  void check_depth(std::size_t depth) const {
    if (depth > input_limits::nesting) {
      source_.fail(peek(),
                   fmt::format("expected at most {} levels of nesting", input_limits::nesting));
    }
  }

  void config(std::string_view line) {
    if (comments_.config) source_.fail(line, "expected only one @Config");
    expect(":");
    Comments::Config& config = comments_.config.emplace(Comments::Config{line});
    config.subgroup_size = count("the invocations in a subgroup", 1);
    expect(",");
    config.subgroups = count("the subgroups in a workgroup", 1);
    expect(",");
    config.workgroups = count("the number of workgroups", 1);
    if (config.subgroup_size > input_limits::subgroup_size) {
      source_.fail(line, fmt::format("expected at most {} invocations in a subgroup",
                                     input_limits::subgroup_size));
    }
    if (!can_count({config.subgroup_size, config.subgroups, config.workgroups})) {
      source_.fail(line, "expected fewer than 2^32 invocations");
    }
  }

  void inputs() {
    expect(":");
    do {
      if (!peek().starts_with('%')) expected("an id such as %out");
      const std::string_view name = take();
      if (!named_.insert(name).second)
        source_.fail(name, in_quotes(name) + " already has an @Input");
      expect("=");
      comments_.inputs.push_back({name, value(0)});
    } while (accept(","));
  }

  Comments::Value value(std::size_t depth) {
    check_depth(depth);
    Comments::Value result{.at = peek()};
    if (!accept("{")) {
      result.number = number("a number or '{'");
      return result;
    }
    do result.parts.push_back(value(depth + 1));
    while (accept(","));
    if (!accept("}")) expected("',' or '}'");
    return result;
  }

  Quantifier parse_quantifier() {
    if (accept("forall")) return Quantifier::for_all;
    const bool is_negated = accept("not");
    if (!accept("exists")) expected("forall, exists or not exists");
    return is_negated ? Quantifier::not_exists : Quantifier::exists;
  }

  // `not` binds tighter than `and`, and that tighter than `or`.
  using Level = Comments::Condition (CommentParser::*)(std::size_t);
  Comments::Condition joined(Predicate::Kind kind, std::string_view word, Level next,
                             std::size_t depth) {
    Comments::Condition all{.kind = kind};
    do all.operands.push_back((this->*next)(depth));
    while (accept(word));
    return all.operands.size() == 1 ? std::move(all.operands[0]) : std::move(all);
  }
  Comments::Condition any_of(std::size_t depth) {
    return joined(Predicate::Kind::any_of, "or", &CommentParser::all_of, depth);
  }
  Comments::Condition all_of(std::size_t depth) {
    return joined(Predicate::Kind::all_of, "and", &CommentParser::primary, depth);
  }

  Comments::Condition primary(std::size_t depth) {
    check_depth(depth);
    Comments::Condition result;
    if (accept("not")) {
      result.kind = Predicate::Kind::negation;
      result.operands.push_back(primary(depth + 1));
    } else if (accept("(")) {
      result = any_of(depth + 1);
      expect(")");
    } else {
      result.sides.push_back(operand());
      result.comparison = comparison();
      result.sides.push_back(operand());
    }
    return result;
  }

  Comparison comparison() {
    using enum Comparison;
    if (accept("==")) return equal;
    if (accept("!=")) return not_equal;
    if (accept("<")) return less;
    if (accept("<=")) return less_equal;
    if (accept(">")) return greater;
    if (accept(">=")) return greater_equal;
    expected("a comparison such as '=='");
  }

  Comments::Operand operand() {
    Comments::Operand result{.at = peek()};
    if (!result.at.starts_with('%')) {
      result.number = number("a number or an id such as %out");
      return result;
    }
    if (++values_ > input_limits::claimed_values) too_many_values();
    take();
    while (accept("[")) {
      result.indices.push_back(count("an index", 0));
      expect("]");
    }
    return result;
  }

  const SourceText& source_;
  Comments& comments_;
  std::string_view rest_;
  std::set<std::string_view> named_;
  std::size_t values_ = 0;
};

}  // namespace

Comments parse_comments(const SourceText& source) {
  Comments comments;
  CommentParser parser(source, comments);
  const std::size_t lines = source.line_of(source.text().substr(source.text().size()));
  for (std::size_t number = 1; number <= lines; ++number) {
    std::string_view line = after_blanks(source.line(number));
    if (!line.starts_with(';')) continue;
    line = after_blanks(line, "; \t");
    if (line.starts_with('@')) parser.parse(line.substr(0, line.find_last_not_of(" \t") + 1));
  }
  return comments;
}

}  // namespace litmus::script
