#include "harness/script/lower/tidy.h"

namespace litmus::script::lowering {
namespace {

using operational::Code;
using operational::Register;
using operational::Step;
using operational::StepId;

bool has_target(const Step& step) {
  return step.kind == Step::Kind::jump || step.kind == Step::Kind::branch;
}

bool is_copy(const Step& step) {
  return step.kind == Step::Kind::compute && step.function == operational::Function{};
}

bool is_pure(const Step& step) { return step.kind <= Step::Kind::get; }

std::vector<bool> jump_targets(const Code& code) {
  std::vector<bool> targets(code.steps.size());
  for (const Step& step : code.steps) {
    if (has_target(step)) targets[step.target] = true;
  }
  return targets;
}

// A jump to a step that goes lands on the next that stays.
void keep_only(Code& code, const std::vector<bool>& stays) {
  std::vector<StepId> moved_to;
  StepId kept = 0;
  for (StepId at = 0; at < code.steps.size(); ++at) {
    moved_to.push_back(kept);
    if (stays[at]) code.steps[kept++] = code.steps[at];
  }
  code.steps.resize(kept);
  for (Step& step : code.steps) {
    if (has_target(step)) step.target = moved_to[step.target];
  }
}

// Between joins, a copy's source stands for it until either is written again.
void propagate_copies(Code& code) {
  struct Written {
    StepId at = 0;  // one more than the step
    Register source{};
  };
  const std::vector<bool> targets = jump_targets(code);
  std::vector<Written> last(code.registers.size());
  StepId start = 0;
  for (StepId at = 0; at < code.steps.size(); ++at) {
    Step& step = code.steps[at];
    if (targets[at]) start = at;
    for (Register& operand : step.operands) {
      const Written& written = last[index(operand)];
      if (written.at > start && last[index(written.source)].at < written.at) {
        operand = written.source;
      }
    }
    if (step.kind == Step::Kind::set) start = at;
    if (step.result == operational::zero) continue;
    last[index(step.result)] = {at + 1, is_copy(step) ? step.operands[0] : step.result};
  }
}

// A value counts only if it reaches a step with an effect, so an unused counter goes too.
void remove_unused_values(Code& code, std::span<const Register> needless_if_unused) {
  std::vector<bool> may_go(code.registers.size());
  for (const Register result : needless_if_unused) may_go[index(result)] = true;
  std::vector<std::vector<StepId>> writers(code.registers.size());
  std::vector<bool> stays(code.steps.size());
  std::vector<bool> is_used(code.registers.size());
  std::vector<StepId> pending;
  for (StepId at = 0; at < code.steps.size(); ++at) {
    const std::size_t result = index(code.steps[at].result);
    (is_pure(code.steps[at]) || may_go[result] ? writers[result] : pending).push_back(at);
  }
  const auto use = [&](std::size_t value) {
    if (!is_used[value])
      pending.insert(pending.end(), writers[value].begin(), writers[value].end());
    is_used[value] = true;
  };
  while (!pending.empty()) {
    const Step& step = code.steps[pending.back()];
    stays[pending.back()] = true;
    pending.pop_back();
    for (const Register operand : step.operands) use(index(operand));
    if (step.kind != Step::Kind::get) continue;
    for (std::size_t i = 0; i < step.length; ++i) use(index(step.array) + i);
  }
  for (Step& step : code.steps) {
    if (!is_used[index(step.result)]) step.result = operational::zero;
  }
  keep_only(code, stays);
}

// `t = f(...); x = t` becomes `x = f(...)` where nothing else reads t.
void merge_copies(Code& code) {
  const std::vector<bool> targets = jump_targets(code);
  std::vector<std::uint32_t> reads(code.registers.size());
  for (const Step& step : code.steps) {
    for (const Register operand : step.operands) ++reads[index(operand)];
    for (std::size_t i = 0; i < step.length; ++i) ++reads[index(step.array) + i];
  }
  std::vector<bool> stays(code.steps.size(), true);
  for (StepId at = 1; at < code.steps.size(); ++at) {
    const Step& copy = code.steps[at];
    Step& before = code.steps[at - 1];
    if (is_copy(copy) && !targets[at] && stays[at - 1] && is_pure(before) &&
        before.result == copy.operands[0] && reads[index(before.result)] == 1) {
      before.result = copy.result;
      stays[at] = false;
    }
  }
  keep_only(code, stays);
}

void shorten_jumps(Code& code) {
  for (StepId at = code.steps.size(); at-- > 0;) {
    Step& step = code.steps[at];
    if (!has_target(step) || step.target <= at) continue;
    const Step& next = code.steps[step.target];
    if (next.kind == Step::Kind::jump && next.target > step.target) step.target = next.target;
  }
  // Only a loop is entered from below, and it is entered from above first.
  std::vector<bool> stays(code.steps.size());
  stays[0] = true;
  for (StepId at = 0; at < code.steps.size(); ++at) {
    const Step& step = code.steps[at];
    if (!stays[at]) continue;
    if (has_target(step)) stays[step.target] = true;
    if (step.kind < Step::Kind::jump || step.kind == Step::Kind::branch) stays[at + 1] = true;
  }
  StepId following = code.steps.size();
  for (StepId at = code.steps.size(); at-- > 0;) {
    const Step& step = code.steps[at];
    if (step.kind == Step::Kind::jump && step.target > at && step.target <= following) {
      stays[at] = false;
    }
    if (stays[at]) following = at;
  }
  keep_only(code, stays);
}

}  // namespace

void tidy(Code& code, std::span<const Register> needless_if_unused) {
  shorten_jumps(code);
  remove_unused_values(code, needless_if_unused);
  merge_copies(code);
  propagate_copies(code);
  remove_unused_values(code, needless_if_unused);
  shorten_jumps(code);
}

}  // namespace litmus::script::lowering
