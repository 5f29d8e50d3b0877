// Chooses which of a state's steps the search must try. Safe steps are taken at once, and make no
// states.
#pragma once

#include <vector>

#include "harness/execute/interpreter/memory/machine.h"
#include "harness/execute/interpreter/search/futile_turns.h"

namespace litmus::interpreter {

struct Step {
  std::uint16_t group = 0;
  Move move = Move::none;  // none: perform the access
  Position chosen = 0;
  std::uint16_t access = 0;
  bool is_one_of_all = true;  // no other group's step was left out in its favour
};

struct Choices {
  std::vector<Step> steps;
  GroupSet able;    // every group that could do something
  GroupSet idling;  // those that could make futile turns for ever, which are not among the steps
  GroupSet twins;   // those whose steps another threadgroup takes for them
};

class Scheduler {
 public:
  Scheduler(Machine& machine, Reductions reductions)
      : machine_(machine),
        reductions_(reductions),
        skips_futile_turns_(reductions == Reductions::on && machine.program().has_loop()),
        futile_turns_(machine) {}

  State start();
  void choose(const State& state, Choices& choices);

  // Takes the step and the safe ones that follow, and returns who moved.
  const GroupSet& take(State& state, Step step);

 private:
  void move(State& state, unsigned group, Move move);
  void settle(State& state);
  bool settle_group(State& state, unsigned group);
  bool perform_forced_accesses(State& state, unsigned group, std::optional<std::size_t> awaited);
  void add_choices(const State& state, std::size_t index, bool is_safe, Choices& choices);
  void leave_out_twins(const State& state, Choices& choices) const;
  void keep_to_one_threadgroup(const State& state, Choices& choices) const;

  Machine& machine_;
  Reductions reductions_;
  bool skips_futile_turns_;
  FutileTurns futile_turns_;
  GroupSet moved_;
  GroupSet may_repeat_;  // on the way to the next state
};

}  // namespace litmus::interpreter
