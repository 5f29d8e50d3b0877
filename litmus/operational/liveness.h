// Which registers can still matter. A value that only feeds dead ones is dead too, so an atomic
// whose result is copied to a variable and forgotten counts as unused.
#pragma once

#include <optional>
#include <vector>

#include "litmus/operational/budget.h"
#include "litmus/operational/workload.h"

namespace litmus::operational {

class Liveness {
 public:
  Liveness(const Dispatch& dispatch, Budget& budget);

  // In order, and without constants.
  const std::vector<Register>& before(StepId step);
  bool is_result_used(StepId step) const { return is_result_used_[step] != 0; }
  bool is_in_loop(StepId step) const { return is_in_loop_[step]; }

 private:
  void find_blocks(const Dispatch& dispatch);
  std::size_t block_of(StepId step) const;
  std::vector<Register> walk_back_to(StepId step);
  void pass_back_over(StepId at);
  void use(Register id);

  const std::vector<Step>& steps_;
  Budget& budget_;
  std::vector<StepId> starts_;  // of the blocks, and then the end of the last
  std::vector<std::vector<Register>> live_in_;
  std::vector<std::optional<std::vector<Register>>> before_;
  std::vector<std::uint8_t> is_result_used_;
  std::vector<bool> is_in_loop_;
  std::vector<bool> is_variable_;

  // During a walk. `used_` also has registers that are no longer live.
  std::vector<bool> is_live_;
  std::vector<Register> used_;
};

}  // namespace litmus::operational
