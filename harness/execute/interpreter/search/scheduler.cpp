#include "harness/execute/interpreter/search/scheduler.h"

#include <algorithm>

#include "harness/execute/interpreter/search/safe_steps.h"
#include "harness/execute/interpreter/search/symmetry.h"

namespace litmus::interpreter {

State Scheduler::start() {
  State state = machine_.start();
  may_repeat_.reset();
  settle(state);
  return state;
}

const GroupSet& Scheduler::take(State& state, Step step) {
  moved_.reset();
  moved_.set(step.group);
  // No group is starved so long as every cycle has a state from which all steps are tried.
  may_repeat_ = step.is_one_of_all ? ~GroupSet{} : GroupSet{};
  if (step.move == Move::none) {
    machine_.perform(state, step.access, step.chosen);
  } else {
    move(state, step.group, step.move);
  }
  settle(state);
  return moved_;
}

void Scheduler::move(State& state, unsigned group, Move move) {
  machine_.move(state, group, move);
  moved_.set(group);
  if (move != Move::execution_barrier) return;
  for (const unsigned sibling : machine_.grid().siblings(group)) moved_.set(sibling);
}

// Those that are safe and have one choice. Stops at the first that may have changed the others.
bool Scheduler::perform_forced_accesses(State& state, unsigned group,
                                        std::optional<std::size_t> awaited) {
  const MemorySystem& memory = machine_.memory();
  for (const InFlight& entry : in_flight_of(state, group)) {
    const std::size_t index = &entry - state.in_flight.data();
    if (!memory.is_ready(state, index)) continue;
    machine_.work().spend(4);
    unsigned choices = 0;
    Position last = 0;
    memory.for_each_choice(state, index, [&](Position chosen) { ++choices, last = chosen; });
    if (choices != 1 || !is_safe_access(machine_, state, index, awaited == index)) continue;
    machine_.perform(state, index, last);
    moved_.set(group);
    return true;
  }
  return false;
}

bool Scheduler::settle_group(State& state, unsigned group) {
  for (bool has_moved = false;; has_moved = true) {
    const Readiness readiness = machine_.readiness(state, group);
    if (readiness.move == Move::repeat && may_repeat_[group]) {
      may_repeat_.reset(group);
      move(state, group, readiness.move);
    } else if (is_safe_move(machine_, state, group, readiness.move)) {
      move(state, group, readiness.move);
    } else if (!perform_forced_accesses(state, group, readiness.awaited)) {
      return has_moved;
    }
  }
}

// One threadgroup at a time, which keeps few accesses in flight.
void Scheduler::settle(State& state) {
  if (reductions_ == Reductions::off) return;
  const Grid& grid = machine_.grid();
  for (unsigned first = 0, settled = 0; settled < grid.threadgroups();) {
    bool has_moved = false;
    for (const unsigned group : grid.siblings(first)) has_moved |= settle_group(state, group);
    machine_.work().spend(2 * grid.groups_each());
    if (has_moved) settled = 0;
    if (has_moved && grid.groups_each() > 1) continue;
    ++settled;
    first = (first + grid.groups_each()) % grid.groups();
  }
  machine_.forget_useless(state);
}

// A safe access stands for all of a state's steps, so its group must be left some turn to take.
void Scheduler::add_choices(const State& state, std::size_t index, bool is_safe, Choices& choices) {
  const std::uint16_t group = state.in_flight[index].group;
  machine_.memory().for_each_choice(state, index, [&](Position chosen) {
    if (skips_futile_turns_ && futile_turns_.is_futile(state, index, chosen)) {
      if (!machine_.memory().can_recur(state, index, chosen)) return;
      if (!is_safe) {
        choices.idling.set(group);
        return;
      }
    }
    choices.steps.push_back(
        {group, Move::none, chosen, static_cast<std::uint16_t>(index), !is_safe});
  });
}

void Scheduler::leave_out_twins(const State& state, Choices& choices) const {
  const Grid& grid = machine_.grid();
  for (unsigned first = 0; first < grid.groups(); first += grid.groups_each()) {
    for (unsigned earlier = 0; earlier < first; earlier += grid.groups_each()) {
      machine_.work().spend(1);
      if (choices.twins[earlier] || !are_twins(machine_, state, earlier, first)) continue;
      for (const unsigned group : grid.siblings(first)) choices.twins.set(group);
      break;
    }
  }
  std::erase_if(choices.steps, [&](const Step& step) { return choices.twins[step.group]; });
  choices.twins &= choices.able;
}

// Where a threadgroup can go on only by accesses to its own memory, nothing outside it can change
// what they do, so they may as well come first.
void Scheduler::keep_to_one_threadgroup(const State& state, Choices& choices) const {
  const Grid& grid = machine_.grid();
  const auto is_confined = [&](unsigned group) {
    return state.groups[group].stopped() || machine_.is_at_barrier(state, group) ||
           machine_.readiness(state, group).move == Move::shared_threadgroup_access;
  };
  for (const Step step : choices.steps) {
    if (step.move != Move::shared_threadgroup_access) continue;
    if (!std::ranges::all_of(grid.siblings(step.group), is_confined)) continue;
    std::erase_if(choices.steps, [&](const Step& other) {
      return other.move != step.move || !grid.are_siblings(other.group, step.group);
    });
    for (Step& kept : choices.steps) kept.is_one_of_all = false;
    return;
  }
}

void Scheduler::choose(const State& state, Choices& choices) {
  const MemorySystem& memory = machine_.memory();
  const bool reduces = reductions_ != Reductions::off;
  choices.steps.clear();
  choices.able.reset();
  choices.idling.reset();
  choices.twins.reset();
  std::optional<std::size_t> safe;
  std::size_t index = 0;
  for (unsigned group = 0; group < state.groups.size(); ++group) {
    const Readiness readiness = machine_.readiness(state, group);
    if (readiness.move != Move::none) {
      choices.able.set(group);
      if (skips_futile_turns_ && readiness.move == Move::shared_threadgroup_access &&
          futile_turns_.is_futile(state, group)) {
        choices.idling.set(group);
      } else {
        choices.steps.push_back({static_cast<std::uint16_t>(group), readiness.move});
      }
    }
    for (; index < state.in_flight.size() && state.in_flight[index].group == group; ++index) {
      if (!memory.is_ready(state, index)) continue;
      choices.able.set(group);
      // A load loses nothing by waiting until something needs it: it only gains writes to read.
      const bool awaited = readiness.awaited == index;
      const bool can_wait = !awaited &&
                            !machine_.paths()[state.in_flight[index].event].access.writes() &&
                            !memory.holds_up_another(state, index);
      if (reduces && (safe || can_wait)) continue;
      if (reduces && is_safe_access(machine_, state, index, awaited)) {
        safe = index;
      } else {
        add_choices(state, index, false, choices);
      }
    }
  }
  if (safe) {
    choices.steps.clear();
    add_choices(state, *safe, true, choices);
  } else if (reduces) {
    if (machine_.words().is_symmetric()) leave_out_twins(state, choices);
    keep_to_one_threadgroup(state, choices);
  }
}

}  // namespace litmus::interpreter
