#include "generators/shader/ast/ast.h"

#include <algorithm>
#include <bit>
#include <iterator>
#include <utility>

namespace litmus::generators::ast {
namespace {

void collect_locals(const Expression& expression, std::vector<LocalId>& locals) {
  if (expression.operation == Operation::local) locals.push_back(LocalId{expression.value});
  for (const Expression& operand : expression.operands) collect_locals(operand, locals);
}

}  // namespace

Expression::Expression(Operation what, Expression left, Expression right) : operation(what) {
  operands.reserve(2);
  operands.push_back(std::move(left));
  operands.push_back(std::move(right));
}

Expression operator+(Expression left, Expression right) {
  if (left.is_constant() && right.is_constant()) return left.value + right.value;
  if (left.is(0)) return right;
  if (right.is(0)) return left;
  return {Operation::add, std::move(left), std::move(right)};
}

Expression operator-(Expression left, Expression right) {
  return {Operation::subtract, std::move(left), std::move(right)};
}

Expression operator*(Expression left, Expression right) {
  if (left.is_constant() && right.is_constant()) return left.value * right.value;
  if (right.is(1)) return left;
  return {Operation::multiply, std::move(left), std::move(right)};
}

Expression operator/(Expression left, std::uint32_t right) {
  if (left.is_constant()) return left.value / right;
  if (right == 1) return left;
  if (!std::has_single_bit(right)) return {Operation::divide, std::move(left), right};
  const std::uint32_t bits = std::countr_zero(right);
  return {Operation::shift_right, std::move(left), bits};
}

Expression operator%(Expression left, std::uint32_t right) {
  if (left.is_constant() || right == 1) return left.value % right;
  if (!std::has_single_bit(right)) return {Operation::remainder, std::move(left), right};
  return {Operation::bit_and, std::move(left), right - 1};
}

Expression equal(Expression left, Expression right) {
  return {Operation::equal, std::move(left), std::move(right)};
}

Expression less(Expression left, Expression right) {
  return {Operation::less, std::move(left), std::move(right)};
}

Expression at_least(Expression left, Expression right) {
  return {Operation::less_equal, std::move(right), std::move(left)};
}

Expression select(Expression condition, Expression then, Expression otherwise) {
  Expression result{Operation::select, std::move(condition), std::move(then)};
  result.operands.push_back(std::move(otherwise));
  return result;
}

LocalId Shader::add_local(std::string name) {
  locals.push_back(std::move(name));
  return static_cast<LocalId>(locals.size() - 1);
}

ViewId Shader::add_view(View view) {
  views.push_back(std::move(view));
  return static_cast<ViewId>(views.size() - 1);
}

Access load(LocalId result, Place from) {
  return {.opcode = Opcode::load, .place = std::move(from), .result = result};
}

Access store(Place to, Expression value) {
  return {.opcode = Opcode::store, .place = std::move(to), .value = std::move(value)};
}

Access relaxed_atomic(Access access) {
  access.sharing = Sharing::atomic;
  return access;
}

If when(Expression condition, Block then) { return {std::move(condition), std::move(then), {}}; }

void append(Block& block, Block more) { std::ranges::move(more, std::back_inserter(block)); }

std::vector<LocalId> locals_in(const Block& block) {
  std::vector<LocalId> locals;
  for_each_statement(block, [&](const Statement& statement) {
    if (const auto* assign = std::get_if<Assign>(&statement)) {
      locals.push_back(assign->local);
      collect_locals(assign->value, locals);
    } else if (const auto* branch = std::get_if<If>(&statement)) {
      collect_locals(branch->condition, locals);
    } else if (const auto* access = std::get_if<Access>(&statement)) {
      if (access->opcode != Opcode::store) locals.push_back(access->result);
      locals.insert(locals.end(), access->later_results.begin(), access->later_results.end());
      for (const Expression* used :
           {&access->place.element, &access->place.part, &access->value, &access->expected,
            &access->later_value, &access->later_expected}) {
        collect_locals(*used, locals);
      }
    }
  });
  std::ranges::sort(locals);
  locals.erase(std::unique(locals.begin(), locals.end()), locals.end());
  return locals;
}

}  // namespace litmus::generators::ast
