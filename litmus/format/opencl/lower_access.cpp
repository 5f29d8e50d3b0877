// Pointers and what they point at, and the order in which an expression reaches memory.
#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "litmus/format/opencl/lowering.h"

namespace litmus::format::opencl {

Result Lowering::pointer(const Expression& expression) {
  if (expression.kind == Expression::Kind::name && find(expression.token.text) == nullptr) {
    if (const Object* object = kernel_.find_object(expression.token.text)) {
      return {Value{0}, {.is_pointer = true}, object};
    }
  }
  const Result result = evaluate(expression);
  if (!result.type.is_pointer) refuse(expression.token, "a pointer");
  return result;
}

Lvalue Lowering::lvalue(const Expression& expression) {
  const Token& token = expression.token;
  if (expression.is(Expression::Kind::unary, "*")) {
    return {.pointer = pointer(expression.operands.front()), .token = token};
  }
  if (expression.kind != Expression::Kind::name) refuse(token, "a variable, '*p' or 'p[i]'");
  if (Binding* variable = find(token.text)) return {.variable = variable, .token = token};
  if (kernel_.find_object(token.text) == nullptr) refuse(token, "a parameter or a variable");
  return {.pointer = pointer(expression), .token = token};
}

Result Lowering::read(const Lvalue& from) {
  if (from.variable != nullptr) {
    const Result& held = from.variable->result;
    if (held.type.is_pointer && !held.target) refuse(from.token, "a pointer that has been set");
    return held;
  }
  if (const auto* variable = std::get_if<RegisterId>(&*from.pointer.target)) {
    return {*variable, {.is_unsigned = from.pointer.type.is_unsigned}};
  }
  return perform({.opcode = Opcode::load, .sharing = Sharing::non_private}, from.pointer,
                 from.token);
}

Result Lowering::write(const Lvalue& to, const Result& given) {
  if (to.variable != nullptr) {
    Result& held = to.variable->result;
    if (!to.variable->is_assignable) refuse(to.token, "'*' before a parameter that is assigned");
    const Result value = converted(given, held.type, to.token);
    if (held.target && held.target != value.target) {
      refuse(to.token, "a pointer that stays within one array");
    }
    held.target = value.target;
    move(std::get<RegisterId>(held.operand), value.operand);
    return held;
  }
  const Type type{.is_unsigned = to.pointer.type.is_unsigned, .is_bool = to.pointer.type.is_bool};
  const Result value = converted(given, type, to.token);
  if (const auto* variable = std::get_if<RegisterId>(&*to.pointer.target)) {
    move(*variable, value.operand);
    return {*variable, type};
  }
  perform({.opcode = Opcode::store, .sharing = Sharing::non_private, .value = value.operand},
          to.pointer, to.token);
  return value;
}

// An instruction names its location, so a computed index chooses among one for each element.
Result Lowering::perform(Instruction access, const Result& at, const Token& token) {
  if (!std::holds_alternative<const Object*>(*at.target)) {
    refuse(token, "global or local memory for an atomic function");
  }
  const Object& object = *std::get<const Object*>(*at.target);
  access.storage = space_of(object);
  if (access.reads()) access.result = kernel_.temporary();
  const auto emit_at = [&](std::uint32_t element) {
    access.reference = static_cast<ReferenceId>(index(object.first) + element);
    emit(access);
  };
  if (const auto* element = std::get_if<Value>(&at.operand)) {
    if (static_cast<std::uint32_t>(*element) >= object.length) {
      kernel_.draft.in.fail(token.where,
                            fmt::format("expected an index into '{}' from 0 to {}, found {}",
                                        object.name, object.length - 1, *element));
    }
    emit_at(*element);
    if (access.reads()) fresh_ = access.result;
  } else {
    const LabelId done = new_label();
    for (std::uint32_t i = 0; i + 1 < object.length; ++i) {
      const LabelId next = new_label();
      branch(Comparison::not_equal, at.operand, static_cast<Value>(i), next);
      emit_at(i);
      jump(done);
      place(next);
    }
    check_range(object, at.operand, token);
    emit_at(object.length - 1);
    place(done);
  }
  return {access.result, {.is_unsigned = at.type.is_unsigned, .is_void = !access.reads()}};
}

// Where every element but the last has been ruled out.
void Lowering::check_range(const Object& object, const Operand& element, const Token& token) {
  const RegisterId has_failed = kernel_.temporary();
  kernel_.range_checks.push_back({{thread_, has_failed}, token.where, &object});
  if (!kernel_.emits_range_checks) return;
  const LabelId in_range = new_label();
  branch(Comparison::equal, element, static_cast<Value>(object.length - 1), in_range);
  move(has_failed, 1);
  place(in_range);
}

StorageClass Lowering::space_of(const Object& object) const {
  for (const auto& [name, type] : function_.parameters) {
    if (name.text == object.name && type.space) return *type.space;
  }
  return object.space.value_or(StorageClass::buffer);
}

bool Lowering::touches_memory(const Expression& expression) {
  count_step(expression.token);
  if (expression.kind == Expression::Kind::name) {
    const std::string_view name = expression.token.text;
    return find(name) == nullptr && kernel_.find_object(name) != nullptr;
  }
  return expression.kind == Expression::Kind::call || expression.is(Expression::Kind::unary, "*") ||
         std::ranges::any_of(expression.operands,
                             [&](const Expression& each) { return touches_memory(each); });
}

// The largest parts of the operands that touch memory and that C leaves unordered.
void Lowering::collect_accesses(const Expression& expression,
                                std::vector<const Expression*>& accesses) {
  using Kind = Expression::Kind;
  for (const Expression& operand : expression.operands) {
    if (evaluated_.contains(&operand) || !touches_memory(operand)) continue;
    const bool is_first = &operand == &expression.operands.front();
    const bool is_only_addressed =
        expression.is(Kind::unary, "&") ||
        (is_first && (expression.kind == Kind::assignment || expression.kind == Kind::postfix));
    // A location's bare name stands for its address in a call, and is no access there.
    const bool is_address = operand.kind == Kind::name && expression.kind == Kind::call;
    const std::string_view symbol = operand.token.text;
    const bool is_pure =
        operand.kind == Kind::cast || (operand.kind == Kind::unary && symbol != "*") ||
        (operand.kind == Kind::binary && symbol != "&&" && symbol != "||" && symbol != ",");
    if (is_only_addressed || is_address || is_pure) {
      collect_accesses(operand, accesses);
    } else {
      accesses.push_back(&operand);
    }
  }
}

// C does not say which operand or argument is evaluated first, so each order is a path of its own.
void Lowering::in_any_order(const Expression& expression, const std::function<void()>& use) {
  std::vector<const Expression*> accesses;
  if (expression.operands.size() > 1) collect_accesses(expression, accesses);
  if (accesses.size() > most_unordered_accesses) {
    refuse(accesses.back()->token,
           fmt::format("at most {} unordered accesses in one expression", most_unordered_accesses));
  }
  if (accesses.size() < 2) {
    use();
    return;
  }
  std::vector<Result> results(accesses.size());
  std::vector<RegisterId> registers(accesses.size());
  std::ranges::generate(registers, [&] { return kernel_.temporary(); });
  std::vector<std::size_t> order(accesses.size());
  std::iota(order.begin(), order.end(), 0);
  const LabelId done = new_label();
  do {
    const bool is_last = std::ranges::is_sorted(order, std::greater{});
    const LabelId next = new_label();
    if (!is_last) branch_freely(next);
    for (const std::size_t i : order) {
      results[i] = evaluate(*accesses[i]);
      move(registers[i], std::exchange(results[i].operand, registers[i]));
    }
    if (!is_last) jump(done);
    place(next);
  } while (std::ranges::next_permutation(order).found);
  place(done);
  for (std::size_t i = 0; i < accesses.size(); ++i) evaluated_[accesses[i]] = results[i];
  use();
  for (const Expression* access : accesses) evaluated_.erase(access);
}

}  // namespace litmus::format::opencl
