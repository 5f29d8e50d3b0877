// Many invocations run one piece of code, and most do nothing. Constant propagation shows which.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <vector>

#include "litmus/program/program.h"

namespace litmus::model {

// Folds what follows from the registers that an invocation starts with, and from the memory that
// the code never writes. It changes what the search costs and never what it finds.
class Specialiser {
 public:
  // Each loop of `code` is a run of steps that begins with its label.
  Specialiser(const Agent& code, const std::vector<Value>& memory);

  // `inputs` are the values of the first registers. The result lasts until the next call.
  // Throws LimitExceeded.
  Agent& run(const Placement& placement, std::span<const Value> inputs);

 private:
  struct Register {
    Value initial = 0;
    Value value = 0;
    bool is_known = true;
    bool is_read = false;    // by an emitted step
    StepId assigned_at = 0;  // one past the emitted step that last did
    std::optional<RegisterId> emitted_as;
  };

  static constexpr StepId nowhere = ~StepId{0};
  static constexpr StepId steered = nowhere - 1;  // a read decides where an unrolled loop goes
  static constexpr std::size_t most_steps = 16384;

  bool is_unrolled(StepId at) const { return at >= unrolled_.first && at <= unrolled_.second; }
  StepId follow(StepId at);
  StepId go_to(StepId at, StepId target);
  void enter_loop(StepId head);
  void emit(const Step& step);
  void assign(RegisterId id, Value value);
  void drop_unread_results();
  RegisterId emitted(RegisterId id);
  Register& change(RegisterId id) { return registers_[index(changed_.emplace_back(id))]; }

  const std::vector<Step>& code_;
  const std::vector<Value>& initial_;
  const std::vector<Value>& memory_;
  std::vector<bool> is_written_;        // by location
  std::map<StepId, StepId> loop_ends_;  // by head
  std::size_t work_ = 0;

  Agent agent_;
  std::vector<Register> registers_;
  std::vector<RegisterId> changed_;
  std::multimap<StepId, StepId> pending_;  // a step of the code, and an emitted one that goes there
  std::pair<StepId, StepId> unrolled_;     // the first and last step of such a loop
  std::map<StepId, StepId> labels_;        // a loop's head in the code, and as emitted
};

}  // namespace litmus::model
