#include "harness/script/lower/both_arms.h"

#include <map>
#include <optional>
#include <set>

namespace litmus::script::lowering {
namespace {

using operational::Code;
using operational::Register;
using operational::Scalar;
using operational::Step;
using operational::StepId;

// Past these a branch is left as it is, so that nested arms cannot multiply the code.
constexpr std::size_t most_steps_in_arms = 1'000;
constexpr std::size_t most_steps_added = 100'000;

bool jumps(const Step& step) {
  return step.kind == Step::Kind::jump || step.kind == Step::Kind::branch;
}

// A branch on memory that was never written is a fault, which the branch itself reports.
Scalar is_followed(std::uint32_t, const Scalar& condition, const Scalar&, const Scalar&) {
  return {condition.error == 0 || condition.unwritten != 0};
}

struct Arms {
  std::vector<StepId> steps;  // in order, from the branch on
  StepId join = 0;
};

// Nothing if some path does more than compute before all the paths have met, or goes round a loop.
std::optional<Arms> arms_of(const Code& code, StepId branch) {
  Arms arms;
  std::set<StepId> ahead{branch};
  do {
    const StepId at = ahead.extract(ahead.begin()).value();
    const Step& step = code.steps[at];
    const bool only_computes = jumps(step) ? step.target > at : step.kind <= Step::Kind::select;
    if (!only_computes || arms.steps.size() == most_steps_in_arms) return std::nullopt;
    arms.steps.push_back(at);
    if (jumps(step)) ahead.insert(step.target);
    if (step.kind != Step::Kind::jump) ahead.insert(at + 1);
  } while (ahead.size() > 1);
  arms.join = *ahead.begin();
  return arms;
}

class Rewriter {
 public:
  explicit Rewriter(Code& code) : code_(code), yes_(new_register({1})) {}

  void rewrite() && {
    std::vector<StepId> moved_to;
    std::vector<std::size_t> to_retarget;
    for (StepId at = 0; at < code_.steps.size(); ++at) {
      moved_to.push_back(steps_.size());
      const Step& step = code_.steps[at];
      const bool is_tried =
          step.kind == Step::Kind::branch && steps_.size() - at < most_steps_added;
      if (const std::optional<Arms> arms = is_tried ? arms_of(code_, at) : std::nullopt) {
        origin_ = step.operation.origin;
        const Register follows = emit({.operands = step.operands, .function = {is_followed}});
        const std::size_t guard = steps_.size();
        append({.kind = Step::Kind::branch, .operands = {follows}});
        copy_with_selects(*arms);
        to_retarget.push_back(steps_.size());
        append({.kind = Step::Kind::jump, .target = arms->join});
        steps_[guard].target = steps_.size();
      }
      if (jumps(step)) to_retarget.push_back(steps_.size());
      steps_.push_back(step);
    }
    for (const std::size_t at : to_retarget) steps_[at].target = moved_to[steps_[at].target];
    code_.steps = std::move(steps_);
  }

 private:
  // One way of coming to a step.
  struct Path {
    Register is_taken{};
    std::map<Register, Register> assigned;

    Register value_of(Register variable) const {
      const auto found = assigned.find(variable);
      return found == assigned.end() ? variable : found->second;
    }
  };

  Register new_register(Scalar initial = {}) {
    code_.registers.push_back(initial);
    return Register(code_.registers.size() - 1);
  }
  void append(Step step) {
    step.operation.origin = origin_;
    steps_.push_back(step);
  }
  Register emit(Step step) {
    step.result = new_register();
    append(step);
    return step.result;
  }
  Register select(Register condition, Register if_true, Register if_false) {
    return emit({.kind = Step::Kind::select, .operands = {condition, if_true, if_false}});
  }

  void merge(Path& into, const Path& other) {
    for (const auto& [variable, value] : other.assigned)
      into.assigned.try_emplace(variable, variable);
    for (auto& [variable, value] : into.assigned) {
      const Register its = other.value_of(variable);
      if (its != value) value = select(other.is_taken, its, value);
    }
    into.is_taken = select(other.is_taken, yes_, into.is_taken);
  }

  void copy_with_selects(const Arms& arms) {
    std::map<StepId, Path> ahead{{arms.steps.front(), {yes_}}};
    const auto lead_to = [&](StepId next, Path path) {
      if (ahead.contains(next)) return merge(ahead.at(next), path);
      ahead.emplace(next, std::move(path));
    };
    for (const StepId at : arms.steps) {
      Step step = code_.steps[at];
      Path path = std::move(ahead.extract(at).mapped());
      for (Register& operand : step.operands) operand = path.value_of(operand);
      if (step.kind == Step::Kind::branch) {
        const Register condition = step.operands[0];
        lead_to(step.target, {select(condition, path.is_taken, operational::zero), path.assigned});
        path.is_taken = select(condition, operational::zero, path.is_taken);
      } else if (step.kind != Step::Kind::jump) {
        path.assigned[step.result] = emit(step);
      }
      lead_to(step.kind == Step::Kind::jump ? step.target : at + 1, std::move(path));
    }
    for (const auto& [variable, value] : ahead.at(arms.join).assigned)
      append({.result = variable, .operands = {value}});
  }

  Code& code_;
  Register yes_;
  std::vector<Step> steps_;
  std::uint32_t origin_ = 0;
};

}  // namespace

void take_both_arms(Code& code) { Rewriter(code).rewrite(); }

}  // namespace litmus::script::lowering
