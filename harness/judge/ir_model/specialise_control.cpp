// Each block is translated once for each place that it is called from. If a later path brings a
// different constant into it, that slot is noted as varying and the invocation is begun again. A
// loop that no read steers is unrolled instead, since its counter may be part of an address.
#include <fmt/core.h>

#include <algorithm>

#include "harness/judge/ir_model/specialiser.h"
#include "litmus/limits.h"

namespace litmus::ir_model {

using model::Step;

Specialiser::Specialiser(const compiler::Shader& shader, AddressSpace& space,
                         std::vector<const compiler::Instruction*>& origins)
    : shader_(shader), space_(space), origins_(origins), helper_slot_(shader.value_count) {
  Slot next = helper_slot_ + 1;
  for (const compiler::Variable& variable : shader.variables) {
    first_local_slot_.push_back(next);
    if (variable.storage == compiler::Storage::local) next += variable.bytes / 4;
  }
  path_.slots.resize(next);
  registers_.resize(next);

  for (const compiler::Function& function : shader.functions) {
    for (const compiler::Block& block : function.blocks) {
      for (const compiler::Edge& edge : block.exit.edges) {
        if (&function[edge.target] <= &block) loop_headers_.push_back(&function[edge.target]);
      }
    }
  }
}

const model::Agent& Specialiser::run(const Invocation& invocation) {
  invocation_ = &invocation;
  agent_.placement = invocation.placement;
  varying_.clear();
  while (!try_run()) {
  }
  return agent_;
}

bool Specialiser::try_run() {
  if (!agent_.registers.empty()) std::ranges::fill(registers_, std::nullopt);
  agent_.registers.clear();
  agent_.steps.clear();
  forks_.clear();
  forks_seen_ = 0;
  entries_.clear();

  const auto locals = path_.slots.begin() + helper_slot_ + 1;
  std::fill(path_.slots.begin(), locals, Knowledge{});
  std::fill(locals, path_.slots.end(), Knowledge{Knowledge::Kind::constant, 0});
  write(helper_slot_, static_cast<Value>((*invocation_)[compiler::Input::began_as_helper]));
  path_.stack.assign(1, {&shader_.entry(), &shader_.entry().blocks.front()});

  Progress progress = follow();
  while (progress == Progress::path_ended && !forks_.empty()) {
    Fork fork = std::move(forks_.back());
    forks_.pop_back();
    ++forks_seen_;
    agent_.steps[fork.branch].target = agent_.next_step();
    path_ = std::move(fork.path);
    progress = take(*fork.edge);
    if (progress == Progress::goes_on) progress = follow();
  }
  return progress == Progress::path_ended;
}

Specialiser::Progress Specialiser::follow() {
  while (true) {
    Position& here = path_.stack.back();
    if (here.instruction < here.block->instructions.size()) {
      execute(here.block->instructions[here.instruction++]);
      continue;
    }
    work_ += 1 + here.instruction;
    if (work_ > limits::search_steps || agent_.steps.size() > limits::instructions) {
      throw LimitExceeded(fmt::format(
          "the shader is too long to judge: over {} steps in one invocation or {} in all",
          limits::instructions, limits::search_steps));
    }
    const Progress progress = leave_block(here.block->exit);
    if (progress != Progress::goes_on) return progress;
  }
}

void Specialiser::call(const compiler::Instruction& instruction) {
  const compiler::Function& callee = shader_.functions[compiler::slot(instruction.callee)];
  write_all(callee.blocks.front().parameters, instruction.operands);
  path_.stack.push_back({&callee, &callee.blocks.front()});
}

Specialiser::Progress Specialiser::leave_block(const compiler::Exit& exit) {
  using Kind = compiler::Exit::Kind;
  if (exit.kind == Kind::jump) return take(exit.edges[0]);
  if (exit.kind == Kind::branch) {
    const Operand condition = read(exit.operands[0]);
    if (const auto* known = std::get_if<Value>(&condition)) {
      return take(exit.edges[*known != 0 ? 0 : 1]);
    }
    forks_.push_back({path_, &exit.edges[0], agent_.next_step()});
    ++forks_seen_;
    work_ += path_.slots.size();
    agent_.steps.push_back({.kind = Step::Kind::branch,
                            .function = model::Function::of(Comparison::not_equal),
                            .operands = {condition}});
    return take(exit.edges[1]);
  }
  if (exit.kind == Kind::halt || path_.stack.size() == 1) {
    agent_.steps.push_back({.kind = Step::Kind::end});
    return Progress::path_ended;
  }
  path_.stack.pop_back();
  const Position& caller = path_.stack.back();
  write_all(caller.block->instructions[caller.instruction - 1].results, exit.operands);
  return forks_seen_ == 0 ? Progress::goes_on : enter_shared_block();
}

bool Specialiser::is_loop_header(const Position& position) const {
  return std::ranges::find(loop_headers_, position.block) != loop_headers_.end();
}

Specialiser::Progress Specialiser::take(const compiler::Edge& edge) {
  Position& here = path_.stack.back();
  here = {here.function, &(*here.function)[edge.target]};
  write_all(here.block->parameters, edge.arguments);
  return forks_seen_ == 0 && !is_loop_header(here) ? Progress::goes_on : enter_shared_block();
}

Specialiser::Progress Specialiser::enter_shared_block() {
  using Kind = Knowledge::Kind;
  work_ += path_.slots.size();
  std::vector<Slot>& varying = varying_[path_.stack];
  for (const Slot slot : varying) move_to_register(slot);

  const auto [found, is_first] = entries_.try_emplace(path_.stack);
  Entry& entry = found->second;
  // A value that one path has not set does not dominate the block, so nothing there uses it.
  std::vector<Slot> different;
  for (Slot slot = 0; slot < entry.slots.size(); ++slot) {
    const Knowledge& assumed = entry.slots[slot];
    const Knowledge& brought = path_.slots[slot];
    if (assumed.kind == Kind::constant && brought.kind != Kind::unset && brought != assumed) {
      different.push_back(slot);
    }
  }
  if (is_first || (!different.empty() && entry.forks_seen == forks_seen_)) {
    entry = {agent_.next_step(), forks_seen_, path_.slots};
    agent_.steps.push_back({.kind = Step::Kind::label});
    return Progress::goes_on;
  }
  if (!different.empty()) {
    varying.insert(varying.end(), different.begin(), different.end());
    return Progress::start_again;
  }
  for (Slot slot = 0; slot < entry.slots.size(); ++slot) {
    if (entry.slots[slot].kind == Kind::in_register) move_to_register(slot);
  }
  agent_.steps.push_back({.kind = Step::Kind::jump, .target = entry.label});
  return Progress::path_ended;
}

}  // namespace litmus::ir_model
