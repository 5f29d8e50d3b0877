// C's expressions, by precedence climbing.
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <limits>

#include "litmus/format/opencl/syntax.h"
#include "litmus/limits.h"

namespace litmus::format::opencl {
namespace {

struct BinaryOperator {
  std::string_view symbol;
  int precedence = 0;
  bool may_assign = false;  // as `+` does in `+=`
};

// A symbol comes before any that it begins with.
constexpr BinaryOperator binary_operators[] = {
    {"||", 1},       {"&&", 2},       {"==", 6},      {"!=", 6},      {"<<", 8, true},
    {">>", 8, true}, {"<=", 7},       {">=", 7},      {"<", 7},       {">", 7},
    {"|", 3, true},  {"^", 4, true},  {"&", 5, true}, {"+", 9, true}, {"-", 9, true},
    {"*", 10, true}, {"/", 10, true}, {"%", 10, true}};

class ExpressionReader {
 public:
  explicit ExpressionReader(Scanner& in) : in_(in) {}

  Expression sequence(std::size_t depth) {
    Expression left = assignment(depth);
    while (in_.peek() == ',') {
      const Token comma = take(1);
      left = node(Kind::binary, comma, std::move(left), assignment(depth));
    }
    return left;
  }

  Expression assignment(std::size_t depth) {
    Expression left = binary(1, depth);
    if (in_.peek() == '?') {
      const Token mark = take(1);
      Expression chosen = sequence(depth + 1);
      in_.expect(":");
      return node(Kind::choice, mark, std::move(left), std::move(chosen), assignment(depth + 1));
    }
    const BinaryOperator* compound = next_operator();
    if (compound == nullptr && in_.peek() != '=') return left;
    Token token = take(compound != nullptr ? compound->symbol.size() + 1 : 1);
    if (compound != nullptr) token.text.remove_suffix(1);
    return node(Kind::assignment, token, std::move(left), assignment(depth + 1));
  }

 private:
  using Kind = Expression::Kind;

  Token take(std::size_t length) {
    const Token token{in_.position(), in_.rest().substr(0, length)};
    in_.advance(length);
    return token;
  }

  // The height is bounded too, since `a + a + ...` grows a tree without nesting.
  void add_operand(Expression& parent, Expression operand) const {
    parent.height = std::max(parent.height, operand.height + 1);
    check_depth(in_, parent.height);
    parent.operands.push_back(std::move(operand));
  }

  template <typename... Operands>
  Expression node(Kind kind, const Token& token, Operands... operands) const {
    Expression result{.kind = kind, .token = token};
    (add_operand(result, std::move(operands)), ...);
    return result;
  }

  const BinaryOperator* next_operator() const {
    for (const BinaryOperator& each : binary_operators) {
      if (in_.rest().starts_with(each.symbol)) return &each;
    }
    return nullptr;
  }

  Expression binary(int least_precedence, std::size_t depth) {
    Expression left = unary(depth);
    while (const BinaryOperator* next = next_operator()) {
      const bool assigns =
          next->may_assign && in_.rest().substr(next->symbol.size()).starts_with('=');
      if (assigns || next->precedence < least_precedence) break;
      const Token token = take(next->symbol.size());
      left = node(Kind::binary, token, std::move(left), binary(next->precedence + 1, depth));
    }
    return left;
  }

  bool at_increment() const { return in_.rest().starts_with("++") || in_.rest().starts_with("--"); }

  Token take_increment() {
    Token token = take(2);
    token.text.remove_suffix(1);
    return token;
  }

  Expression unary(std::size_t depth) {
    check_depth(in_, depth);
    if (at_increment()) {
      const Token token = take_increment();
      return node(Kind::assignment, token, unary(depth + 1),
                  Expression{.token = token, .value = 1});
    }
    if (std::string_view("*&+-~!").find(in_.peek()) != std::string_view::npos) {
      const Token token = take(1);
      return node(Kind::unary, token, unary(depth + 1));
    }
    if (in_.peek() != '(') return postfix(primary(depth), depth);
    const Token bracket = take(1);
    if (at_type(in_)) {
      const Type type = read_pointer(in_, read_specifiers(in_));
      in_.expect(")");
      Expression cast = node(Kind::cast, bracket, unary(depth + 1));
      cast.type = type;
      return cast;
    }
    Expression inner = sequence(depth + 1);
    in_.expect(")");
    return postfix(std::move(inner), depth);
  }

  Expression postfix(Expression left, std::size_t depth) {
    while (at_increment() || in_.peek() == '[') {
      if (at_increment()) {
        const Token token = take_increment();
        left = node(Kind::postfix, token, std::move(left), Expression{.token = token, .value = 1});
        continue;
      }
      const Scanner::Position where = take(1).where;
      left = node(Kind::unary, {where, "*"},
                  node(Kind::binary, {where, "+"}, std::move(left), sequence(depth + 1)));
      in_.expect("]");
    }
    return left;
  }

  Expression primary(std::size_t depth) {
    if (in_.at_value()) return number();
    if (in_.peek_word().empty() || at_type(in_)) in_.expected("an expression");
    const Token name = take(in_.peek_word().size());
    if (name.text == "true" || name.text == "false") {
      return {.token = name, .value = name.text == "true" ? 1 : 0};
    }
    if (!in_.accept("(")) return {.kind = Kind::name, .token = name};
    Expression call{.kind = Kind::call, .token = name};
    while (!in_.accept(")")) {
      if (!call.operands.empty() && !in_.accept(",")) in_.expected("',' or ')'");
      add_operand(call, assignment(depth + 1));
    }
    return call;
  }

  Expression number() {
    const std::string_view word = in_.peek_word();
    std::string_view digits = word.substr(0, word.find_last_not_of("uUlL") + 1);
    const bool is_hex = digits.starts_with("0x") || digits.starts_with("0X");
    const int base = is_hex ? 16 : digits.starts_with('0') ? 8 : 10;
    if (is_hex) digits.remove_prefix(2);
    std::uint32_t bits = 0;
    const auto [stop, error] =
        std::from_chars(digits.data(), digits.data() + digits.size(), bits, base);
    if (error != std::errc{} || stop != digits.data() + digits.size()) {
      in_.expected("an integer that fits in 32 bits");
    }
    const bool is_unsigned = word.find_first_of("uU") != std::string_view::npos ||
                             (base != 10 && bits > std::numeric_limits<Value>::max());
    return {.token = take(word.size()),
            .value = static_cast<Value>(bits),
            .type = {.is_unsigned = is_unsigned}};
  }

  Scanner& in_;
};

}  // namespace

void check_depth(const Scanner& in, std::size_t depth) {
  if (depth <= limits::nesting) return;
  in.fail(in.position(), fmt::format("expected nesting at most {} deep", limits::nesting));
}

Expression read_expression(Scanner& in, std::size_t depth) {
  return ExpressionReader(in).sequence(depth);
}

Expression read_assignment(Scanner& in, std::size_t depth) {
  return ExpressionReader(in).assignment(depth);
}

}  // namespace litmus::format::opencl
