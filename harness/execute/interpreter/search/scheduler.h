// Chooses which of a state's steps the search must try.
//
// A step is "safe" when taking it first loses no behaviour: it commutes with whatever could have
// come before it, or leaves every group knowing no more than it would have. Safe steps are taken at
// once, and make no states. Going round a repeating loop is never safe, so no group is starved.
#pragma once

#include <vector>

#include "harness/execute/interpreter/memory/machine.h"

namespace litmus::interpreter {

struct Step {
  std::uint8_t group = 0;
  Move move = Move::none;  // none: perform the access
  Position chosen = 0;
  std::uint16_t access = 0;
};

class Scheduler {
 public:
  Scheduler(Machine& machine, Reductions reductions) : machine_(machine), reductions_(reductions) {}

  State start();

  // Fills `steps`, and returns every group that could do something.
  GroupSet choose(const State& state, std::vector<Step>& steps) const;

  // Takes the step and the safe ones that follow, and returns who moved.
  GroupSet take(State& state, Step step);

 private:
  GroupSet settle(State& state);
  bool perform_a_forced_access(State& state, GroupSet& moved);
  GroupSet rivals(const State& state, unsigned group, bool holding_up_execution_barrier) const;
  bool is_safe_move(const State& state, unsigned group, Move move) const;
  bool is_safe_access(const State& state, std::size_t index, bool awaited) const;
  void add_choices(const State& state, std::size_t index, std::vector<Step>& steps) const;

  Machine& machine_;
  Reductions reductions_;
};

}  // namespace litmus::interpreter
