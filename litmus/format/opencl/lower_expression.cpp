// C's operators, in terms of the test's arithmetic and branches.
#include <limits>

#include "litmus/arithmetic.h"
#include "litmus/control_flow.h"
#include "litmus/format/opencl/lowering.h"
#include "litmus/format/words.h"

namespace litmus::format::opencl {
namespace {

using ExpressionKind = Expression::Kind;

constexpr Keywords<Operator, 7> operator_symbols{{"+", "-", "*", "/", "&", "|", "^"}};

std::optional<Comparison> comparison_in(const Expression& expression) {
  if (expression.kind != ExpressionKind::binary) return std::nullopt;
  return comparison_words.find(expression.token.text);
}

bool is_logical(const Expression& expression) {
  return expression.is(ExpressionKind::binary, "&&") || expression.is(ExpressionKind::binary, "||");
}

}  // namespace

Result Lowering::evaluate(const Expression& expression) {
  count_step(expression.token);
  if (const auto found = evaluated_.find(&expression); found != evaluated_.end()) {
    return found->second;
  }
  if (is_logical(expression) || comparison_in(expression) ||
      expression.is(ExpressionKind::unary, "!")) {
    return truth_of([&](LabelId if_false) { branch_on(expression, false, if_false); });
  }
  if (expression.kind == ExpressionKind::choice) return evaluate_choice(expression);
  if (expression.is(ExpressionKind::binary, ",")) {
    evaluate(expression.operands.front());
    return evaluate(expression.operands.back());
  }
  Result result;
  in_any_order(expression, [&] { result = evaluate_operator(expression); });
  return result;
}

Result Lowering::integer(const Expression& expression) {
  const Result result = evaluate(expression);
  if (result.type.is_pointer || result.type.is_void) refuse(expression.token, "an integer");
  return result;
}

Result Lowering::evaluate_operator(const Expression& expression) {
  switch (expression.kind) {
    case ExpressionKind::number: return {expression.value, expression.type};
    case ExpressionKind::name: {
      const Lvalue named = lvalue(expression);
      const bool is_array =
          named.variable == nullptr && std::get<const Object*>(*named.pointer.target)->length > 1;
      return is_array ? named.pointer : read(named);
    }
    case ExpressionKind::unary: return evaluate_unary(expression);
    case ExpressionKind::call: return call(expression);
    case ExpressionKind::assignment:
    case ExpressionKind::postfix: return evaluate_assignment(expression);
    case ExpressionKind::cast:
      return converted(evaluate(expression.operands.front()), expression.type, expression.token);
    default: break;
  }
  const Result left = evaluate(expression.operands.front());
  return arithmetic(expression.token, left, evaluate(expression.operands.back()));
}

Result Lowering::evaluate_unary(const Expression& expression) {
  const std::string_view symbol = expression.token.text;
  if (symbol == "*") return read(lvalue(expression));
  if (symbol == "&") {
    const Lvalue addressed = lvalue(expression.operands.front());
    if (addressed.variable == nullptr) return addressed.pointer;
    Type type = addressed.variable->result.type;
    if (std::exchange(type.is_pointer, true)) refuse(addressed.token, "an integer after '&'");
    return {Value{0}, type, std::get<RegisterId>(addressed.variable->result.operand)};
  }
  const Result given = integer(expression.operands.front());
  const Operand value = symbol == "-"   ? compute(Operator::sub, 0, given.operand)
                        : symbol == "~" ? compute(Operator::bit_xor, given.operand, -1)
                                        : given.operand;
  return {value, {.is_unsigned = given.type.is_unsigned}};
}

Result Lowering::evaluate_choice(const Expression& choice) {
  const RegisterId chosen = kernel_.temporary();
  const LabelId otherwise = new_label();
  const LabelId done = new_label();
  branch_on(choice.operands[0], false, otherwise);
  Result first = evaluate(choice.operands[1]);
  move(chosen, first.operand);
  jump(done);
  place(otherwise);
  const Result second = evaluate(choice.operands[2]);
  move(chosen, second.operand);
  place(done);
  if (first.target != second.target || first.type.is_void != second.type.is_void) {
    refuse(choice.token, "two integers, or two pointers into one array");
  }
  first.operand = chosen;
  first.type.is_unsigned |= second.type.is_unsigned;
  return first;
}

Result Lowering::evaluate_assignment(const Expression& assignment) {
  const Expression& left = assignment.operands.front();
  const Result right = evaluate(assignment.operands.back());
  const bool is_plain = assignment.token.text == "=";
  if (is_plain && left.kind == ExpressionKind::name && find(left.token.text) == nullptr &&
      kernel_.find_object(left.token.text) == nullptr) {
    names_[left.token.text] = {
        {kernel_.named_register(left.token.text), {.is_pointer = right.type.is_pointer}}};
  }
  const Lvalue assigned = lvalue(left);
  if (is_plain) return write(assigned, right);

  Result before = read(assigned);
  if (assignment.kind == ExpressionKind::assignment) {
    return write(assigned, arithmetic(assignment.token, before, right));
  }
  const RegisterId copy = kernel_.temporary();
  move(copy, std::exchange(before.operand, copy));
  write(assigned, arithmetic(assignment.token, before, right));
  return before;
}

Result Lowering::converted(Result given, const Type& type, const Token& token) {
  if (type.is_void && !type.is_pointer) return {.type = type};
  if (given.type.is_pointer != type.is_pointer || (given.type.is_void && !type.is_pointer)) {
    refuse(token, type.is_pointer ? "a pointer as the value" : "an integer as the value");
  }
  if (type.is_bool && !type.is_pointer && !given.type.is_bool) {
    given.operand = compute(Operator::unsigned_min, given.operand, 1);
  }
  given.type = type;
  return given;
}

Result Lowering::arithmetic(const Token& token, const Result& left, const Result& right) {
  const std::optional<Operator> op = operator_symbols.find(token.text);
  if (left.type.is_void || right.type.is_void) refuse(token, "a value on each side");
  if (left.type.is_pointer || right.type.is_pointer) {
    const bool moves_pointer = left.type.is_pointer != right.type.is_pointer &&
                               (op == Operator::add || (op == Operator::sub && left.target));
    Result moved = left.type.is_pointer ? left : right;
    if (!moves_pointer || !std::holds_alternative<const Object*>(*moved.target)) {
      refuse(token, "only an integer added to or taken from a pointer to memory");
    }
    moved.operand = compute(*op, left.operand, right.operand);
    return moved;
  }
  if (token.text == "<<" || token.text == ">>") {
    return {shifted(token, left, right), {.is_unsigned = left.type.is_unsigned}};
  }
  const Type type{.is_unsigned = left.type.is_unsigned || right.type.is_unsigned};
  if (op && op != Operator::div) return {compute(*op, left.operand, right.operand), type};
  if (type.is_unsigned) refuse(token, "a division of signed integers");
  const Operand quotient = compute(Operator::div, left.operand, right.operand);
  if (op) return {quotient};
  return {compute(Operator::sub, left.operand, compute(Operator::mul, quotient, right.operand))};
}

// OpenCL C takes the count modulo the width.
Operand Lowering::shifted(const Token& token, const Result& left, const Result& right) {
  const auto* given = std::get_if<Value>(&right.operand);
  if (given == nullptr) refuse(token, "a shift by a constant");
  const unsigned count = static_cast<unsigned>(*given) % 32;
  const auto power = static_cast<Value>(1U << count);
  if (token.text == "<<" || count == 0) return compute(Operator::mul, left.operand, power);
  const Operand rounded_down =
      compute(Operator::bit_and, left.operand, apply(Operator::sub, 0, power));
  Operand quotient = compute(Operator::div, rounded_down, power);
  if (power < 0) quotient = compute(Operator::sub, 0, quotient);
  if (!left.type.is_unsigned) return quotient;
  return compute(Operator::bit_and, quotient, static_cast<Value>(~0U >> count));
}

Operand Lowering::compute(Operator op, const Operand& left, const Operand& right) {
  const auto* known_left = std::get_if<Value>(&left);
  const auto* known_right = std::get_if<Value>(&right);
  if (known_left != nullptr && known_right != nullptr) return apply(op, *known_left, *known_right);
  if (op == Operator::add && left == Operand{0}) return right;
  const RegisterId result = kernel_.temporary();
  emit({.opcode = Opcode::compute, .result = result, .op = op, .value = left, .second = right});
  fresh_ = result;
  return result;
}

void Lowering::move(RegisterId to, const Operand& from) {
  if (fresh_ && from == Operand{*fresh_}) {
    code_.back().result = to;
    fresh_.reset();
  } else {
    emit({.opcode = Opcode::compute, .result = to, .op = Operator::add, .value = from});
  }
}

Result Lowering::truth_of(const std::function<void(LabelId)>& test) {
  const RegisterId truth = kernel_.temporary();
  const LabelId done = new_label();
  move(truth, 0);
  test(done);
  move(truth, 1);
  place(done);
  return {truth, {.is_bool = true}};
}

void Lowering::branch_on(const Expression& condition, bool outcome, LabelId label) {
  const bool is_open = !evaluated_.contains(&condition);
  const std::optional<Comparison> comparison = comparison_in(condition);
  if (is_open && condition.is(ExpressionKind::unary, "!")) {
    branch_on(condition.operands.front(), !outcome, label);
  } else if (is_open && is_logical(condition)) {
    const bool decisive = condition.token.text == "||";
    const LabelId undecided = new_label();
    branch_on(condition.operands.front(), decisive, decisive == outcome ? label : undecided);
    branch_on(condition.operands.back(), outcome, label);
    place(undecided);
  } else if (is_open && comparison) {
    in_any_order(condition, [&] {
      Result left = integer(condition.operands.front());
      Result right = integer(condition.operands.back());
      if ((left.type.is_unsigned || right.type.is_unsigned) && *comparison >= Comparison::less) {
        for (Operand* side : {&left.operand, &right.operand}) {
          *side = compute(Operator::bit_xor, *side, std::numeric_limits<Value>::min());
        }
      }
      branch(outcome ? *comparison : negated(*comparison), left.operand, right.operand, label);
    });
  } else {
    branch(outcome ? Comparison::not_equal : Comparison::equal, integer(condition).operand, 0,
           label);
  }
}

}  // namespace litmus::format::opencl
