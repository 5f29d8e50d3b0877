#include <fmt/core.h>

#include <algorithm>

#include "litmus/arithmetic.h"
#include "litmus/format/opencl/lowering.h"
#include "litmus/limits.h"
#include "litmus/variables.h"

namespace litmus::format::opencl {

void lower_thread(Kernel& kernel, ThreadId thread) { Lowering(kernel, thread).lower(); }

Lowering::Lowering(Kernel& kernel, ThreadId thread)
    : kernel_(kernel), thread_(thread), function_(kernel.functions[index(thread)]) {}

void Lowering::lower() {
  statement_ = &function_.body;
  bind_initial_names();
  lower(function_.body);
  place(end_);
  finish();
}

void Lowering::bind_initial_names() {
  auto& registers = kernel_.draft.test.threads[index(thread_)].initial_registers;
  for (const InitialRegister& entry : kernel_.initial_registers) {
    if (kernel_.draft.resolve(entry.thread) != thread_) continue;
    if (names_.contains(entry.name.text))
      refuse(entry.name, "a register with no initial value yet");
    const RegisterId id = kernel_.named_register(entry.name.text);
    Result& bound = names_[entry.name.text].result = {id, entry.type};
    if (entry.target != nullptr) bound.target = entry.target;
    registers.emplace_back(id, entry.value);
  }
  for (const auto& [name, type] : function_.parameters) {
    names_[name.text] = {{Value{0}, type, kernel_.find_object(name.text)}, false};
    declared_.push_back({name.text});
  }
}

Binding* Lowering::find(std::string_view name) {
  const auto found = names_.find(name);
  return found == names_.end() ? nullptr : &found->second;
}

Binding& Lowering::declare(const Token& name, const Type& type) {
  const auto is_named = [&](const Declared& each) { return each.name == name.text; };
  if (std::any_of(declared_.begin() + block_start_, declared_.end(), is_named)) {
    refuse(name, "a name that this block has not declared");
  }
  Declared declared{name.text};
  if (std::ranges::any_of(declared_, is_named)) declared.hidden = names_.at(name.text);
  declared_.push_back(declared);
  const RegisterId id = declared.hidden ? kernel_.temporary() : kernel_.named_register(name.text);
  return names_[name.text] = {{id, type}};
}

void Lowering::lower(const Statement& statement) {
  using Kind = Statement::Kind;
  statement_ = &statement;
  switch (statement.kind) {
    case Kind::expression: evaluate(*statement.expression); break;
    case Kind::declaration: {
      const std::optional<Result> initial =
          statement.expression ? std::optional(evaluate(*statement.expression)) : std::nullopt;
      Binding& variable = declare(statement.token, statement.type);
      if (initial) write({.variable = &variable, .token = statement.token}, *initial);
      break;
    }
    case Kind::sequence:
      for (const Statement& part : statement.parts) lower(part);
      break;
    case Kind::block: lower_block(statement); break;
    case Kind::choice: {
      const LabelId otherwise = new_label();
      const LabelId done = new_label();
      branch_on(*statement.expression, false, otherwise);
      lower(statement.parts.front());
      if (statement.parts.size() > 1) jump(done);
      place(otherwise);
      if (statement.parts.size() > 1) lower(statement.parts.back());
      place(done);
      break;
    }
    case Kind::loop:
    case Kind::do_loop: lower_loop(statement); break;
    case Kind::leave_loop:
    case Kind::next_iteration:
      if (loops_.empty()) refuse(statement.token, "a loop round this statement");
      jump(statement.kind == Kind::leave_loop ? loops_.back().exit : loops_.back().next);
      break;
    case Kind::leave_thread: jump(end_); break;
  }
}

void Lowering::lower_block(const Statement& block) {
  const std::size_t outer_start = std::exchange(block_start_, declared_.size());
  for (const Statement& part : block.parts) lower(part);
  for (; declared_.size() > block_start_; declared_.pop_back()) {
    if (const auto& [name, hidden] = declared_.back(); hidden) names_[name] = *hidden;
  }
  block_start_ = outer_start;
}

void Lowering::lower_loop(const Statement& loop) {
  const LabelId head = new_label();
  const LoopLabels labels{new_label(), new_label()};
  const bool tests_first = loop.kind == Statement::Kind::loop;
  loops_.push_back(labels);
  place(head);
  if (tests_first && loop.expression) branch_on(*loop.expression, false, labels.exit);
  lower(loop.parts.front());
  place(labels.next);
  if (loop.parts.size() > 1) lower(loop.parts.back());
  if (tests_first) {
    jump(head);
  } else {
    branch_on(*loop.expression, true, head);
  }
  place(labels.exit);
  loops_.pop_back();
}

void Lowering::finish() {
  std::set<LabelId> targets;
  for (const Instruction& each : code_) {
    if (each.jumps()) targets.insert(each.label);
  }
  Draft& draft = kernel_.draft;
  for (const Instruction& each : code_) {
    if (each.opcode == Opcode::label && !targets.contains(each.label)) continue;
    draft.add_instruction(thread_, each, function_.body.token);
  }
  // A condition may name a variable that nothing sets.
  Thread& thread = draft.test.threads[index(thread_)];
  for (const auto& [name, binding] : names_) {
    if (binding.result.type.is_pointer) {
      draft.pointers.emplace(thread_, name);
    } else if (const auto id = std::get<RegisterId>(binding.result.operand);
               !has_register(thread, id)) {
      thread.initial_registers.emplace_back(id, 0);
    }
  }
}

void Lowering::emit(const Instruction& instruction) {
  if (code_.size() == limits::instructions) {
    kernel_.draft.in.fail(statement_->token.where,
                          fmt::format("expected at most {} instructions", limits::instructions));
  }
  code_.push_back(instruction);
  fresh_.reset();
}

void Lowering::branch(Comparison comparison, const Operand& left, const Operand& right,
                      LabelId label) {
  const auto* known_left = std::get_if<Value>(&left);
  const auto* known_right = std::get_if<Value>(&right);
  if (known_left == nullptr || known_right == nullptr) {
    emit({.opcode = Opcode::branch,
          .comparison = comparison,
          .value = left,
          .second = right,
          .label = label});
  } else if (compare(comparison, *known_left, *known_right)) {
    jump(label);
  }
}

void Lowering::branch_freely(LabelId label) { emit(free_branch(label)); }

void Lowering::count_step(const Token& token) {
  if (++kernel_.steps <= limits::file_bytes) return;
  refuse(token, "an expression with fewer operands and orders of evaluation");
}

void Lowering::refuse(const Token& token, std::string_view what) const {
  constexpr std::size_t longest = 60;
  kernel_.draft.in.fail(
      token.where, fmt::format("expected {}, found '{}'", what, token.text.substr(0, longest)));
}

}  // namespace litmus::format::opencl
