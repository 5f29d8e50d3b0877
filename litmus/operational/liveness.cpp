#include "litmus/operational/liveness.h"

#include <algorithm>

namespace litmus::operational {
namespace {

bool has_target(const Step& step) {
  return step.kind == Step::Kind::jump || step.kind == Step::Kind::branch;
}

bool falls_through(const Step& step) {
  return step.kind < Step::Kind::jump || step.kind == Step::Kind::branch;
}

}  // namespace

Liveness::Liveness(const Dispatch& dispatch, Budget& budget)
    : steps_(dispatch.code.steps),
      budget_(budget),
      before_(steps_.size()),
      is_result_used_(steps_.size()),
      is_in_loop_(steps_.size()),
      is_variable_(dispatch.code.registers.size()),
      is_live_(is_variable_.size()) {
  is_variable_[index(workgroup_index)] = true;
  is_variable_[index(local_index)] = true;
  for (const Step& step : steps_) {
    if (step.result != zero) is_variable_[index(step.result)] = true;
    if (step.kind == Step::Kind::set) {
      std::fill_n(is_variable_.begin() + index(step.array), step.length, true);
    }
  }
  find_blocks(dispatch);
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    std::uint64_t bytes = 0;
    for (std::size_t block = live_in_.size(); block-- > 0;) {
      std::vector<Register> live = walk_back_to(starts_[block]);
      has_grown = has_grown || live.size() != live_in_[block].size();
      Budget::hold(bytes += 2 * live.size() * sizeof(Register));
      live_in_[block] = std::move(live);
    }
  }
}

void Liveness::find_blocks(const Dispatch& dispatch) {
  starts_ = {0, static_cast<StepId>(steps_.size())};
  for (const StepId entry : dispatch.entries) {
    if (entry != Dispatch::absent) starts_.push_back(entry);
  }
  for (StepId at = 0; at < steps_.size(); ++at) {
    const Step& step = steps_[at];
    if (step.kind >= Step::Kind::jump) starts_.push_back(at + 1);
    if (!has_target(step)) continue;
    starts_.push_back(step.target);
    if (step.target <= at)
      std::fill(is_in_loop_.begin() + step.target, is_in_loop_.begin() + at, true);
  }
  std::ranges::sort(starts_);
  starts_.erase(std::unique(starts_.begin(), starts_.end()), starts_.end());
  live_in_.resize(starts_.size() - 1);
}

std::size_t Liveness::block_of(StepId step) const {
  return std::ranges::upper_bound(starts_, step) - starts_.begin() - 1;
}

const std::vector<Register>& Liveness::before(StepId step) {
  if (!before_[step]) before_[step] = walk_back_to(step);
  return *before_[step];
}

std::vector<Register> Liveness::walk_back_to(StepId step) {
  const std::size_t block = block_of(step);
  const StepId end = starts_[block + 1];
  const Step& last = steps_[end - 1];
  if (has_target(last)) {
    for (const Register id : live_in_[block_of(last.target)]) use(id);
  }
  if (falls_through(last)) {
    for (const Register id : live_in_.at(block + 1)) use(id);
  }
  for (StepId at = end; at-- > step;) pass_back_over(at);
  budget_.spend(end - step + 4 * used_.size());

  std::vector<Register> live;
  for (const Register id : used_) {
    if (is_live_[index(id)]) live.push_back(id);
    is_live_[index(id)] = false;
  }
  used_.clear();
  std::ranges::sort(live);
  return live;
}

void Liveness::pass_back_over(StepId at) {
  const Step& step = steps_[at];
  const std::size_t array = index(step.array);
  bool is_used = is_live_[index(step.result)];
  if (step.kind == Step::Kind::set) {
    const auto first = is_live_.begin() + array;
    is_used = std::find(first, first + step.length, true) != first + step.length;
  }
  budget_.spend(step.length / 4);
  is_result_used_[at] = is_used ? 1 : 0;
  is_live_[index(step.result)] = false;
  if (step.kind <= Step::Kind::set && !is_used) return;
  for (const Register operand : step.operands) use(operand);
  if (step.kind != Step::Kind::get) return;
  for (std::size_t i = 0; i < step.length; ++i) use(static_cast<Register>(array + i));
}

void Liveness::use(Register id) {
  if (!is_variable_[index(id)] || is_live_[index(id)]) return;
  is_live_[index(id)] = true;
  used_.push_back(id);
}

}  // namespace litmus::operational
