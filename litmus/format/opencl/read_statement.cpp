#include <fmt/core.h>

#include "litmus/format/opencl/syntax.h"
#include "litmus/limits.h"

namespace litmus::format::opencl {
namespace {

class StatementReader {
 public:
  StatementReader(Scanner& in, std::size_t& count) : in_(in), count_(count) {}

  // Stops at the `}`.
  Statement block(std::size_t depth) {
    Statement result{.kind = Kind::block, .token = {in_.position()}};
    in_.expect("{");
    for (skip_herd_comments(); in_.peek() != '}'; skip_herd_comments()) {
      if (in_.at_end()) in_.expected("'}'");
      result.parts.push_back(statement(depth + 1));
    }
    return result;
  }

 private:
  using Kind = Statement::Kind;

  // Only between statements, and with a blank after the star, is `(*` not the start of `(*x)`.
  void skip_herd_comments() {
    while (in_.rest().starts_with("(*") && in_.rest().find_first_of(" \t\r\n*", 2) == 2) {
      in_.skip_comment("*)");
    }
  }

  void count_statement() {
    if (++count_ <= limits::instructions) return;
    in_.fail(in_.position(), fmt::format("expected at most {} statements", limits::instructions));
  }

  std::string_view read_label() {
    Scanner ahead = in_;
    const std::string_view word = ahead.peek_word();
    ahead.advance(word.size());
    if (word.empty() || !ahead.accept(":")) return {};
    in_ = ahead;
    return word;
  }

  Statement statement(std::size_t depth) {
    check_depth(in_, depth);
    count_statement();
    const std::string_view label = read_label();
    Statement result = unlabelled(depth);
    result.label = label;
    return result;
  }

  Statement unlabelled(std::size_t depth) {
    const Token first{in_.position(), in_.peek_word()};
    if (in_.peek() == '{') {
      Statement inner = block(depth);
      in_.expect("}");
      return inner;
    }
    if (in_.accept_word("if")) {
      Statement choice{.kind = Kind::choice, .token = first, .expression = condition(depth)};
      choice.parts.push_back(statement(depth + 1));
      if (in_.accept_word("else")) choice.parts.push_back(statement(depth + 1));
      return choice;
    }
    if (in_.accept_word("while")) {
      Statement loop{.kind = Kind::loop, .token = first, .expression = condition(depth)};
      loop.parts.push_back(statement(depth + 1));
      return loop;
    }
    if (in_.accept_word("for")) return for_loop(first, depth);
    if (first.text == "goto" || first.text == "switch" || first.text == "else") {
      in_.expected("'if', 'while', 'do', 'for', a declaration or an expression");
    }
    Statement result{.token = first};
    if (in_.accept_word("do")) {
      result.kind = Kind::do_loop;
      result.parts.push_back(statement(depth + 1));
      in_.expect_word("while");
      result.expression = condition(depth);
    } else if (in_.accept_word("break")) {
      result.kind = Kind::leave_loop;
    } else if (in_.accept_word("continue")) {
      result.kind = Kind::next_iteration;
    } else if (in_.accept_word("return")) {
      result.kind = Kind::leave_thread;
    } else {
      result = simple(depth);
    }
    in_.expect(";");
    return result;
  }

  Expression condition(std::size_t depth) {
    in_.expect("(");
    Expression result = read_expression(in_, depth);
    in_.expect(")");
    return result;
  }

  Statement for_loop(const Token& first, std::size_t depth) {
    Statement whole{.kind = Kind::block, .token = first};
    Statement loop{.kind = Kind::loop, .token = first};
    in_.expect("(");
    whole.parts.push_back(simple(depth));
    in_.expect(";");
    if (in_.peek() != ';') loop.expression = read_expression(in_, depth);
    in_.expect(";");
    Statement step = simple(depth);
    in_.expect(")");
    loop.parts.push_back(statement(depth + 1));
    loop.parts.push_back(std::move(step));
    whole.parts.push_back(std::move(loop));
    return whole;
  }

  // Declarations, an expression or nothing.
  Statement simple(std::size_t depth) {
    Statement result{.token = {in_.position()}};
    if (in_.peek() == ';' || in_.peek() == ')') return result;
    if (!at_type(in_)) {
      result.kind = Kind::expression;
      result.expression = read_expression(in_, depth);
      return result;
    }
    const Type specified = read_specifiers(in_);
    do {
      if (!result.parts.empty()) count_statement();
      result.parts.push_back(declarator(specified, depth));
    } while (in_.accept(","));
    return result;
  }

  Statement declarator(const Type& specified, std::size_t depth) {
    Statement result{.kind = Kind::declaration, .type = read_pointer(in_, specified)};
    result.token = {in_.position(), in_.identifier("a name")};
    if (in_.peek() == '[' || (result.type.space && !result.type.is_pointer)) {
      in_.fail(result.token.where,
               "expected a private integer or a pointer; a thread gets memory as a parameter");
    }
    if (in_.accept("=")) result.expression = read_assignment(in_, depth);
    return result;
  }

  Scanner& in_;
  std::size_t& count_;
};

}  // namespace

Statement read_body(Scanner& in, std::size_t& statement_count) {
  in.set_comments(Comments::c);
  Statement body = StatementReader(in, statement_count).block(0);
  in.set_comments(Comments::herd_and_c);
  in.expect("}");
  return body;
}

}  // namespace litmus::format::opencl
