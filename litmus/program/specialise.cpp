#include "litmus/program/specialise.h"

#include <fmt/core.h>

#include <algorithm>

#include "litmus/limits.h"

namespace litmus::model {

Specialiser::Specialiser(const Agent& code, const std::vector<Value>& memory)
    : code_(code.steps), initial_(code.registers), memory_(memory), is_written_(memory.size()) {
  for (const Value value : initial_) registers_.push_back({value, value});
  for (StepId at = 0; at < code_.size(); ++at) {
    const Step& step = code_[at];
    if (step.has_target() && step.target <= at) loop_ends_[step.target] = at;
    if (!step.accesses_memory() || !step.operation.writes()) continue;
    std::fill_n(is_written_.begin() + index(step.operation.location), step.extent, true);
  }
}

// One pass in the code's order, over the steps that can be reached.
Agent& Specialiser::run(const Placement& placement, std::span<const Value> inputs) {
  agent_.placement = placement;
  agent_.registers.clear();
  agent_.steps.clear();
  labels_.clear();
  unrolled_ = {nowhere, 0};
  for (const RegisterId id : changed_)
    registers_[index(id)] = {initial_[index(id)], initial_[index(id)]};
  changed_.clear();
  for (std::size_t i = 0; i < inputs.size(); ++i) registers_[i] = {inputs[i], inputs[i]};

  for (StepId next = 0; next != nowhere || !pending_.empty();) {
    const StepId at = next != nowhere ? next : pending_.begin()->first;
    // Where paths join, what was assigned since the earliest of them left is no longer known.
    while (!pending_.empty() && pending_.begin()->first == at) {
      const StepId source = pending_.extract(pending_.begin()).mapped();
      agent_.steps[source].target = agent_.next_step();
      work_ += changed_.size();
      for (const RegisterId id : changed_) {
        if (registers_[index(id)].assigned_at > source) registers_[index(id)].is_known = false;
      }
    }
    next = follow(at);
    if (++work_ > limits::search_steps || agent_.steps.size() > most_steps) {
      throw LimitExceeded(fmt::format(
          "the shader is too long to judge: over {} steps in one invocation or {} in all",
          most_steps, limits::search_steps));
    }
  }
  if (agent_.steps.size() > 1) drop_unread_results();
  return agent_;
}

StepId Specialiser::follow(StepId at) {
  const Step& given = code_[at];
  if (given.kind == Step::Kind::jump) return go_to(at, given.target);
  if (given.kind == Step::Kind::label) {
    if (loop_ends_.contains(at) && !is_unrolled(at)) enter_loop(at);
    return at + 1;
  }
  std::array<const Value*, 3> known{};
  for (std::size_t i = 0; i < known.size(); ++i) {
    const auto* id = std::get_if<RegisterId>(&given.operands[i]);
    known[i] = id == nullptr                     ? &std::get<Value>(given.operands[i])
               : registers_[index(*id)].is_known ? &registers_[index(*id)].value
                                                 : nullptr;
  }
  const bool is_pure = given.kind == Step::Kind::compute || given.kind == Step::Kind::branch;
  if (is_pure && known[0] && known[1] && known[2]) {
    const Value value = given.function(*known[0], *known[1], *known[2]);
    if (given.kind == Step::Kind::branch) return value != 0 ? go_to(at, given.target) : at + 1;
    assign(given.result, value);
    return at + 1;
  }

  Step step = given;
  for (std::size_t i = 0; i < known.size(); ++i) {
    if (known[i]) step.operands[i] = *known[i];
  }
  if (step.accesses_memory() && known[2] && static_cast<std::uint32_t>(*known[2]) < step.extent) {
    const std::size_t location = index(step.operation.location) + *known[2];
    if (!is_written_[location] && step.operation.sharing != Sharing::atomic) {
      assign(step.result, memory_[location]);
      return at + 1;
    }
    step.operation.location = static_cast<LocationId>(location);
    step.operands[2] = 0;
    step.extent = 1;
  }
  if (step.kind == Step::Kind::branch) {
    if (is_unrolled(at)) return steered;
    if (step.target > at) pending_.emplace(step.target, agent_.next_step());
    if (step.target <= at) step.target = labels_.at(step.target);
  }
  emit(step);
  return step.falls_through() ? at + 1 : nowhere;
}

StepId Specialiser::go_to(StepId at, StepId target) {
  const bool is_backward = target <= at;
  if (is_unrolled(target)) return target;
  if (!is_backward && (pending_.empty() || pending_.begin()->first >= target)) return target;
  if (!is_backward) pending_.emplace(target, agent_.next_step());
  emit({.kind = Step::Kind::jump, .target = is_backward ? labels_.at(target) : 0});
  return nowhere;
}

// A loop that no read steers is unrolled, since its counter may pick an address or a role.
void Specialiser::enter_loop(StepId head) {
  // An inner loop's last step may come after the last jump to this one's head.
  StepId end = loop_ends_[head];
  for (auto inner = loop_ends_.find(head); inner != loop_ends_.end() && inner->first < end;
       ++inner) {
    end = std::max(end, inner->second);
  }
  Specialiser trial = *this;
  trial.unrolled_ = {head, end};
  StepId at = head;
  for (std::size_t left = most_steps; left != 0 && trial.is_unrolled(at); --left, ++work_)
    at = trial.follow(at);
  work_ += registers_.size() + agent_.steps.size();
  if (at != steered && !trial.is_unrolled(at)) {
    unrolled_ = trial.unrolled_;
    return;
  }
  labels_[head] = agent_.next_step();
  emit({.kind = Step::Kind::label});
  for (at = head; at < end; ++at) {
    if (code_[at].has_result()) change(code_[at].result).is_known = false;
  }
}

void Specialiser::emit(const Step& step) {
  for (const Operand& operand : step.operands) {
    if (const auto* id = std::get_if<RegisterId>(&operand)) change(*id).is_read = true;
  }
  if (step.has_result()) {
    Register& result = change(step.result);
    result.is_known = false;
    result.assigned_at = agent_.next_step() + 1;
  }
  agent_.steps.push_back(step);
}

void Specialiser::assign(RegisterId id, Value value) {
  Register& target = change(id);
  // Every path comes this way once, and nothing has used the register yet.
  if (pending_.empty() && labels_.empty() && !target.is_read && target.assigned_at == 0) {
    target.initial = value;
  } else {
    emit({.kind = Step::Kind::compute, .operands = {value}, .result = id});
  }
  target.value = value;
  target.is_known = true;
}

RegisterId Specialiser::emitted(RegisterId id) {
  Register& source = registers_[index(id)];
  if (!source.emitted_as) {
    source.emitted_as = static_cast<RegisterId>(agent_.registers.size());
    agent_.registers.push_back(source.initial);
  }
  return *source.emitted_as;
}

// Registers are numbered by first use, so code that does the same comes out the same.
void Specialiser::drop_unread_results() {
  std::vector<StepId> moved_to;
  StepId kept = 0;
  for (Step& step : agent_.steps) {
    moved_to.push_back(kept);
    if (step.kind == Step::Kind::compute && !registers_[index(step.result)].is_read) continue;
    for (Operand& operand : step.operands) {
      if (const auto* id = std::get_if<RegisterId>(&operand)) operand = emitted(*id);
    }
    if (step.has_result()) step.result = emitted(step.result);
    agent_.steps[kept++] = step;
  }
  agent_.steps.resize(kept);
  for (Step& step : agent_.steps) {
    if (step.has_target()) step.target = moved_to[step.target];
  }
}

}  // namespace litmus::model
