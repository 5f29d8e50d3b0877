// Chooses which of the waiting invocations the search must try in a state.
#pragma once

#include "litmus/operational/machine.h"

namespace litmus::operational {

class Scheduler {
 public:
  Scheduler(Machine& machine, const Lessons& lessons, Budget& budget, Reductions reductions)
      : machine_(machine), lessons_(lessons), budget_(budget), reductions_(reductions) {}

  // Some invocations that choose, such that the others can write nothing for them to read until one
  // of them has moved. They are added to `tried`, which is in order. Of those that are alike only
  // one is given. Empty once all have been tried.
  std::vector<InvocationId> next(const Snapshot& state, std::vector<InvocationId>& tried);

 private:
  std::vector<InvocationId> with_rivals(const Snapshot& state, InvocationId seed, std::size_t most);
  void keep_one_of_each_kind(const Snapshot& state, std::vector<InvocationId>& choosers);

  Machine& machine_;
  const Lessons& lessons_;
  Budget& budget_;
  Reductions reductions_;
  std::vector<std::uint64_t> marks_;  // by invocation: `mark_` if it is in the set being built
  std::uint64_t mark_ = 0;
};

}  // namespace litmus::operational
