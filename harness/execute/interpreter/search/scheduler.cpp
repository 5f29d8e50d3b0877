#include "harness/execute/interpreter/search/scheduler.h"

namespace litmus::interpreter {

State Scheduler::start() {
  State state = machine_.start();
  settle(state);
  return state;
}

GroupSet Scheduler::take(State& state, Step step) {
  GroupSet moved = only(step.group);
  if (step.move == Move::none) {
    machine_.perform(state, step.access, step.chosen);
  } else {
    moved |= machine_.move(state, step.group, step.move);
  }
  return moved | settle(state);
}

// The other groups that can still act before this one does.
GroupSet Scheduler::rivals(const State& state, unsigned group,
                           bool holding_up_execution_barrier) const {
  const GroupSet held = holding_up_execution_barrier ? machine_.grid().siblings(group) : 0;
  GroupSet able = 0;
  for (unsigned other = 0; other < state.groups.size(); ++other) {
    if (state.groups[other].stopped()) continue;
    if ((held & only(other)) == 0 || !machine_.has_arrived(state, other)) able |= only(other);
  }
  for (const InFlight& entry : state.in_flight) {
    if (!entry.performed) able |= only(entry.group);
  }
  return able & ~only(group);
}

bool Scheduler::is_safe_move(const State& state, unsigned group, Move move) const {
  const GroupState& own = state.groups[group];
  switch (move) {
    case Move::unseen:
    case Move::execution_barrier: return true;
    // The earlier a fence comes, the less it acquires; but the earlier it publishes, too.
    case Move::fence: {
      const FenceScope scope = machine_.paths()[own.deferred_fence].scope;
      const GroupSet others = rivals(state, group, true);
      const GroupSet siblings = machine_.grid().siblings(group);
      const Views& views = machine_.views();
      if ((others & siblings) != 0 && views.informs_threadgroup(state, group, scope)) return false;
      return scope != FenceScope::device || (others & ~siblings) == 0 ||
             !views.informs_device(state, group);
    }
    case Move::shared_threadgroup_access: {
      const GroupEvent& event = machine_.paths()[own.at];
      const Word& word = machine_.words()[event.word];
      const GroupSet conflicting = word.writers | (event.access.writes() ? word.readers : 0);
      return (conflicting & rivals(state, group, true)) == 0;
    }
    default: return false;
  }
}

// A store is safe: no one has to see it, and later stores can still go before it. A read is safe
// once every write that it could read has been made.
bool Scheduler::is_safe_access(const State& state, std::size_t index, bool awaited) const {
  const InFlight& entry = state.in_flight[index];
  const GroupEvent& event = machine_.paths()[entry.event];
  if (!event.access.reads()) return true;
  const bool holding_up = awaited && !state.groups[entry.group].stopped();
  return (machine_.words()[event.word].writers & rivals(state, entry.group, holding_up)) == 0;
}

bool Scheduler::perform_a_forced_access(State& state, GroupSet& moved) {
  const MemorySystem& memory = machine_.memory();
  for (std::size_t index = 0; index < state.in_flight.size(); ++index) {
    if (!memory.is_ready(state, index)) continue;
    unsigned choices = 0;
    Position last = 0;
    memory.for_each_choice(state, index, [&](Position chosen) { ++choices, last = chosen; });
    if (choices != 1) continue;
    const unsigned group = state.in_flight[index].group;
    if (!is_safe_access(state, index, machine_.readiness(state, group).awaited == index)) continue;
    machine_.perform(state, index, last);
    moved |= only(group);
    return true;
  }
  return false;
}

GroupSet Scheduler::settle(State& state) {
  if (reductions_ == Reductions::off) return 0;
  GroupSet moved = 0;
  for (bool progress = true; progress;) {
    progress = false;
    for (unsigned group = 0; group < state.groups.size(); ++group) {
      while (!state.groups[group].stopped()) {
        const Move move = machine_.readiness(state, group).move;
        if (!is_safe_move(state, group, move)) break;
        moved |= machine_.move(state, group, move);
        progress = true;
      }
    }
    while (perform_a_forced_access(state, moved)) progress = true;
  }
  machine_.forget_useless(state);
  return moved;
}

void Scheduler::add_choices(const State& state, std::size_t index, std::vector<Step>& steps) const {
  machine_.memory().for_each_choice(state, index, [&](Position chosen) {
    steps.push_back(
        {state.in_flight[index].group, Move::none, chosen, static_cast<std::uint16_t>(index)});
  });
}

GroupSet Scheduler::choose(const State& state, std::vector<Step>& steps) const {
  const MemorySystem& memory = machine_.memory();
  const bool reduces = reductions_ == Reductions::on;
  steps.clear();
  GroupSet able = 0;
  std::optional<std::size_t> safe;
  std::size_t index = 0;
  for (unsigned group = 0; group < state.groups.size(); ++group) {
    const Readiness readiness = machine_.readiness(state, group);
    if (readiness.move != Move::none) {
      able |= only(group);
      steps.push_back({static_cast<std::uint8_t>(group), readiness.move});
    }
    for (; index < state.in_flight.size() && state.in_flight[index].group == group; ++index) {
      if (!memory.is_ready(state, index)) continue;
      able |= only(group);
      // A load loses nothing by waiting until something needs it: it only gains writes to read.
      const bool awaited = readiness.awaited == index;
      const bool can_wait = !awaited &&
                            !machine_.paths()[state.in_flight[index].event].access.writes() &&
                            !memory.holds_up_another(state, index);
      if (reduces && (safe || can_wait)) continue;
      if (reduces && is_safe_access(state, index, awaited)) safe = index;
      add_choices(state, index, steps);
    }
  }
  if (safe) {
    steps.clear();
    add_choices(state, *safe, steps);
  }
  return able;
}

}  // namespace litmus::interpreter
