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
  Specialiser(const std::vector<Step>& code, const std::vector<Value>& memory);

  // The result lasts until the next call.
  Agent& run(const Placement& placement, const std::vector<Value>& registers);

 private:
  struct Register {
    Value initial = 0;
    std::optional<Value> known;
    StepId assigned_at = 0;  // one past the emitted step that last did
    std::optional<RegisterId> emitted_as;
  };

  std::optional<StepId> follow(StepId at);
  std::optional<StepId> go_to(StepId at, StepId target);
  void enter_loop(StepId head);
  void emit(Step step);
  void assign(RegisterId id, Value value);
  void drop_unread_results();
  RegisterId emitted(RegisterId id);

  const std::vector<Step>& code_;
  const std::vector<Value>& memory_;
  std::vector<bool> is_written_;        // by location
  std::map<StepId, StepId> loop_ends_;  // by head

  Agent agent_;
  std::vector<Register> registers_;
  std::multimap<StepId, StepId> pending_;  // a step of the code, and an emitted one that goes there
  std::map<StepId, StepId> labels_;        // a loop's head in the code, and as emitted
};

// Renumbers the locations, leaving out those that no step can reach and no probe names.
void drop_unused_locations(Program& program);

}  // namespace litmus::model
