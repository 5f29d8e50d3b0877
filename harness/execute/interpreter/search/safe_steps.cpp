#include "harness/execute/interpreter/search/safe_steps.h"

#include <algorithm>

namespace litmus::interpreter {
namespace {

bool is_used_outside_threadgroup(const Machine& machine, const State& state, const Word& word,
                                 unsigned group) {
  return word.any_use([&](const Use& use) {
    return !machine.grid().are_siblings(use.group, group) &&
           machine.prospects().is_to_come(state, use);
  });
}

// The earlier a fence comes, the less it acquires; but the earlier it publishes, too. That matters
// only for a word that another group may use before it would have learned as much anyway.
bool is_safe_fence(const Machine& machine, const State& state, unsigned group) {
  const EventId fence = state.groups[group].deferred_fence;
  if (fence == EventId::none) return true;
  const FenceScope scope = machine.paths()[fence].scope;
  const bool has_busy_sibling =
      std::ranges::any_of(machine.grid().siblings(group), [&](unsigned sibling) {
        return sibling != group && !state.groups[sibling].stopped() &&
               !machine.is_at_barrier(state, sibling);
      });
  const bool is_joint = machine.is_at_barrier(state, group);
  const Views& views = machine.views();
  return std::ranges::none_of(machine.words().columns(), [&](WordId id) {
    const Word& word = machine.words()[id];
    if (has_busy_sibling && !is_joint &&
        views.informs_threadgroup(state, group, word.column, scope)) {
      return word.any_use(
          [&](const Use& use) { return machine.prospects().can_overtake(state, use, group); });
    }
    return scope == FenceScope::device && views.informs_device(state, group, word.column) &&
           is_used_outside_threadgroup(machine, state, word, group);
  });
}

bool has_write_in_flight(const Machine& machine, const State& state, unsigned group, WordId word) {
  return std::ranges::any_of(in_flight_of(state, group), [&](const InFlight& entry) {
    const GroupEvent& event = machine.paths()[entry.event];
    return !entry.performed && event.word == word && event.access.writes();
  });
}

}  // namespace

bool is_safe_move(const Machine& machine, const State& state, unsigned group, Move move) {
  switch (move) {
    case Move::unseen: return true;
    case Move::fence: return is_safe_fence(machine, state, group);
    case Move::execution_barrier:
      return std::ranges::all_of(machine.grid().siblings(group), [&](unsigned sibling) {
        return is_safe_fence(machine, state, sibling);
      });
    case Move::shared_threadgroup_access: {
      const GroupEvent& event = machine.paths()[state.groups[group].at];
      const UseKind kind = kind_of(event);
      return !machine.words()[event.word].any_use([&](const Use& use) {
        return conflict(use.kind, kind) && machine.prospects().can_overtake(state, use, group);
      });
    }
    default: return false;
  }
}

// A store is safe: no one has to see it, and later stores can still go before it. A read is safe
// once every write that it could read has been made.
bool is_safe_access(const Machine& machine, const State& state, std::size_t index, bool awaited) {
  const unsigned group = state.in_flight[index].group;
  const GroupEvent& event = machine.paths()[state.in_flight[index].event];
  if (!event.access.reads()) return true;
  const bool holds_up_group = awaited && !state.groups[group].stopped();
  const Prospects& prospects = machine.prospects();
  return !machine.words()[event.word].any_use([&](const Use& use) {
    if (!use.writes() || use.group == group) return false;
    return (holds_up_group ? prospects.can_overtake(state, use, group)
                           : prospects.is_to_come(state, use)) ||
           has_write_in_flight(machine, state, use.group, event.word);
  });
}

}  // namespace litmus::interpreter
