#include "harness/script/lower/code_builder.h"

#include <fmt/core.h>

#include "harness/script/lower/unsupported.h"

namespace litmus::script::lowering {
namespace {

constexpr std::size_t most_steps = 200'000;
constexpr std::size_t most_registers = 1'000'000;
constexpr std::uint64_t most_work = 20'000'000;

[[noreturn]] void refuse_size(std::size_t most, std::string_view what) {
  throw TooLarge(fmt::format("with its calls inlined, the shader has more than {} {}", most, what));
}

}  // namespace

CodeBuilder::CodeBuilder()
    : is_constant_(operational::reserved_registers), constants_{{Scalar{}, operational::zero}} {
  is_constant_[index(operational::zero)] = true;
}

Register CodeBuilder::constant(Scalar value) {
  const auto [found, is_new] = constants_.try_emplace(value);
  if (is_new) {
    found->second = variable(value);
    is_constant_.back() = true;
  }
  return found->second;
}

Register CodeBuilder::compute(operational::Function function, Register a, Register b, Register c) {
  if (is_constant_[index(a)] && is_constant_[index(b)] && is_constant_[index(c)]) {
    return constant(function.evaluator(function.code, initial(a), initial(b), initial(c)));
  }
  return append_with_result({.operands = {a, b, c}, .function = function});
}

Register CodeBuilder::select(Register condition, Register if_true, Register if_false) {
  if (const auto bits = known(condition)) return *bits != 0 ? if_true : if_false;
  if (if_true == if_false) return if_true;
  return append_with_result(
      {.kind = Step::Kind::select, .operands = {condition, if_true, if_false}});
}

Register CodeBuilder::collective(operational::Collective collective, Register a, Register b) {
  return append_with_result(
      {.kind = Step::Kind::collective, .operands = {a, b}, .collective = collective});
}

std::optional<std::uint64_t> CodeBuilder::known(Register value) const {
  if (!is_constant_[index(value)] || !initial(value).is_exact()) return std::nullopt;
  return initial(value).bits;
}

Register CodeBuilder::variable(Scalar initial) {
  if (code_.registers.size() == most_registers) refuse_size(most_registers, "scalar values");
  code_.registers.push_back(initial);
  is_constant_.push_back(false);
  return Register(code_.registers.size() - 1);
}

void CodeBuilder::copy(Register to, Register from) {
  if (to != from) append({.result = to, .operands = {from}});
}

void CodeBuilder::append(Step step) {
  if (code_.steps.size() == most_steps) refuse_size(most_steps, "scalar instructions");
  if (step.kind == Step::Kind::collective ||
      (step.kind == Step::Kind::barrier && step.operation.execution_scope == Scope::subgroup)) {
    ++gatherings_;
  }
  spend(step.length / 16);
  step.operation.origin = origin_;
  code_.steps.push_back(step);
}

Register CodeBuilder::append_with_result(Step step) {
  step.result = variable();
  append(step);
  return step.result;
}

Label CodeBuilder::label() {
  labels_.emplace_back();
  return Label(labels_.size() - 1);
}

void CodeBuilder::jump(Label label) {
  append({.kind = Step::Kind::jump, .target = static_cast<operational::StepId>(label)});
}

void CodeBuilder::branch(Register condition, Label label) {
  append({.kind = Step::Kind::branch,
          .operands = {condition},
          .target = static_cast<operational::StepId>(label)});
}

void CodeBuilder::spend(std::uint64_t work) {
  work_ += work;
  if (work_ > most_work) refuse_size(most_work, "scalar operands");
}

operational::Code CodeBuilder::finish() && {
  for (Step& step : code_.steps) {
    if (step.kind == Step::Kind::jump || step.kind == Step::Kind::branch) {
      step.target = labels_[step.target];
    }
  }
  return std::move(code_);
}

}  // namespace litmus::script::lowering
