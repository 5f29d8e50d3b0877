#include "harness/execute/interpreter/memory/machine.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace litmus::interpreter {
namespace {

// Nothing in the code tells one threadgroup from another.
bool has_symmetry(const DecodedProgram& program, const Environment& environment) {
  const unsigned threadgroups = environment.grid.threadgroups();
  return threadgroups > 1 && threadgroups <= max_symmetric_threadgroups &&
         environment.launch.quad_coverage.empty() && !program.reads_threadgroup_position();
}

bool is_waited(const InFlight& entry) { return entry.waited; }

}  // namespace

Machine::Machine(Environment& environment, Reductions reductions)
    : reductions_(reductions),
      grid_(environment.grid),
      work_(environment.work),
      program_(environment.launch.main, "program"),
      words_(environment, reductions,
             reductions == Reductions::on && has_symmetry(program_, environment)),
      paths_(program_, environment, words_, reductions),
      views_(grid_),
      memory_(paths_, words_, views_, reductions),
      prospects_(grid_, paths_, words_),
      forgetting_(grid_, paths_, words_, views_) {}

State Machine::start() {
  words_.classify();
  State state;
  state.groups.reserve(grid_.groups());
  for (unsigned group = 0; group < grid_.groups(); ++group) {
    state.groups.push_back({.at = paths_.first(group)});
  }
  memory_.initialise(state);
  return state;
}

// A fence is put off past whatever no other group can see. Neighbouring fences then become one, and
// one that nothing follows costs nothing.
bool Machine::needs_fence_first(const State& state, unsigned group, const GroupEvent& event) const {
  if (reductions_ == Reductions::off) return true;
  switch (event.kind) {
    case GroupEvent::Kind::access: return words_[event.word].shared;
    case GroupEvent::Kind::wait:
      return std::ranges::any_of(in_flight_of(state, group), [&](const InFlight& entry) {
        return !entry.waited && paths_[entry.event].slot == event.slot;
      });
    // The barrier hands every group all that the last of them acquires, so their fences lose
    // nothing by being taken together, as it is passed. But one may be what ends a sibling's spin.
    case GroupEvent::Kind::execution_barrier:
      return reductions_ != Reductions::on || paths_[state.groups[group].deferred_fence].scope >
                                                  std::max(event.scope, FenceScope::threadgroup);
    case GroupEvent::Kind::loop: return true;
    // What a last fence publishes may be what lets another group's spin end.
    case GroupEvent::Kind::stop: return reductions_ != Reductions::on;
    default: return false;
  }
}

template <typename Predicate>
Readiness Machine::once_performed(const State& state, unsigned group, Move move,
                                  Predicate needed) const {
  for (const InFlight& entry : in_flight_of(state, group)) {
    if (!entry.performed && needed(entry)) return {Move::none, &entry - state.in_flight.data()};
  }
  return {move};
}

bool Machine::is_at_barrier(const State& state, unsigned group) const {
  const GroupState& own = state.groups[group];
  return !own.stopped() && paths_[own.at].kind == GroupEvent::Kind::execution_barrier &&
         (own.deferred_fence == EventId::none || !needs_fence_first(state, group, paths_[own.at]));
}

Readiness Machine::readiness_at_barrier(const State& state, unsigned group) const {
  const auto awaited_by = [&](unsigned each) -> std::optional<std::size_t> {
    if (state.groups[each].deferred_fence == EventId::none) return std::nullopt;
    return once_performed(state, each, Move::none, is_waited).awaited;
  };
  const std::optional<std::size_t> awaited = awaited_by(group);
  if (awaited || grid_.index_in_threadgroup(group) != 0) return {Move::none, awaited};
  const std::uint32_t offset = paths_[state.groups[group].at].offset;
  for (const unsigned sibling : grid_.siblings(group)) {
    if (!is_at_barrier(state, sibling) || paths_[state.groups[sibling].at].offset != offset ||
        awaited_by(sibling)) {
      return {};
    }
  }
  return {Move::execution_barrier};
}

Readiness Machine::readiness(const State& state, unsigned group) const {
  const auto all = [](const InFlight&) { return true; };
  const GroupState& own = state.groups[group];
  if (own.stopped()) return once_performed(state, group, Move::none, all);

  const GroupEvent& event = paths_[own.at];
  if (own.deferred_fence != EventId::none && needs_fence_first(state, group, event)) {
    return once_performed(state, group, Move::fence, is_waited);
  }
  switch (event.kind) {
    case GroupEvent::Kind::access:
      return {event.access.in_threadgroup_memory && words_[event.word].shared
                  ? Move::shared_threadgroup_access
                  : Move::unseen};
    // Unlike a wait, the image words hold the group up: a read issued after them must not miss.
    case GroupEvent::Kind::wait:
      return once_performed(state, group, Move::unseen, [&](const InFlight& entry) {
        return event.slot == image_write_slot && paths_[entry.event].slot == image_write_slot;
      });
    case GroupEvent::Kind::use:
      return once_performed(state, group, Move::unseen, [&](const InFlight& entry) {
        return paths_[entry.event].load_id == event.load_id;
      });
    // Otherwise a spin could go on for ever over a store of its own that never happens.
    case GroupEvent::Kind::loop:
      return once_performed(state, group, event.repeats ? Move::repeat : Move::unseen, all);
    case GroupEvent::Kind::execution_barrier: return readiness_at_barrier(state, group);
    case GroupEvent::Kind::fault: return {};
    default: return {Move::unseen};
  }
}

void Machine::move(State& state, unsigned group, Move move) {
  work_.spend(3 + state.in_flight.size() / 32);
  if (move == Move::fence) return take_fence(state, group);
  if (move != Move::execution_barrier) return pass_event(state, group);
  for (const unsigned sibling : grid_.siblings(group)) take_fence(state, sibling);
  note(state, group, state.groups[group].at);
  for (const unsigned sibling : grid_.siblings(group)) {
    work_.spend(words_.columns().size() / 2);
    views_.pass_execution_barrier(state, sibling);
    state.groups[sibling].at = after(state.groups[sibling].at);
  }
}

void Machine::take_fence(State& state, unsigned group) {
  const EventId fence = std::exchange(state.groups[group].deferred_fence, EventId::none);
  if (fence == EventId::none) return;
  work_.spend(words_.columns().size());
  views_.fence(state, group, paths_[fence].scope);
  note(state, group, fence);
}

void Machine::pass_event(State& state, unsigned group) {
  GroupState& own = state.groups[group];
  const GroupEvent& event = paths_[own.at];
  switch (event.kind) {
    case GroupEvent::Kind::access:
      if (!memory_.claim(state, group, event.word)) words_.note_second_owner(event.word);
      if (const auto effect = memory_.issue(state, group, own.at))
        note(state, group, own.at, *effect);
      break;
    case GroupEvent::Kind::wait: memory_.wait(state, group, event.slot); break;
    case GroupEvent::Kind::fence:
      if (own.deferred_fence == EventId::none || event.scope > paths_[own.deferred_fence].scope) {
        own.deferred_fence = own.at;
      }
      break;
    case GroupEvent::Kind::use:
      memory_.take_values(state, group, event.load_id, values_);
      own.at = paths_.shared(paths_.resume(own.at, values_));
      return;
    case GroupEvent::Kind::loop:
      note(state, group, own.at);
      own.at = paths_.resume(own.at, {});
      return;
    default: return stop(state, group);
  }
  own.at = paths_.shared(after(own.at));
}

void Machine::stop(State& state, unsigned group) {
  const EventId unneeded_fence = std::exchange(state.groups[group], {}).deferred_fence;
  if (unneeded_fence != EventId::none) note(state, group, unneeded_fence);
  memory_.retire(state, group);
  const auto has_stopped = [&](unsigned each) { return state.groups[each].stopped(); };
  if (reductions_ != Reductions::off && std::ranges::all_of(grid_.siblings(group), has_stopped))
    memory_.clear_threadgroup_memory(state, grid_.threadgroup_of(group));
}

void Machine::perform(State& state, std::size_t index, Position chosen) {
  const InFlight entry = state.in_flight[index];
  work_.spend(8 + in_flight_of(state, entry.group).size() + state.writes.size() / 64);
  const Effect effect = memory_.perform(state, index, chosen);
  if (log_ != nullptr)
    log_->push_back({.group = entry.group, .event = entry.event, .effect = effect});
}

void Machine::note(const State& state, unsigned group, EventId event, Effect effect) {
  if (log_ == nullptr) return;
  const GroupState& own = state.groups[group];
  const auto timing = own.stopped()                         ? TraceEntry::Timing::after_everything
                      : own.deferred_fence != EventId::none ? TraceEntry::Timing::ahead_of_its_fence
                                                            : TraceEntry::Timing::in_order;
  const bool has_unwaited = !std::ranges::all_of(in_flight_of(state, group), is_waited);
  log_->push_back({group, event, timing, effect, has_unwaited});
}

bool Machine::has_ended(const State& state) {
  return state.in_flight.empty() &&
         std::all_of(state.groups.begin(), state.groups.end(),
                     [](const GroupState& own) { return own.stopped(); });
}

std::optional<Finding> Machine::fault(const State& state) const {
  for (unsigned group = 0; group < state.groups.size(); ++group) {
    if (state.groups[group].stopped()) continue;
    const GroupEvent& event = paths_[state.groups[group].at];
    if (event.kind == GroupEvent::Kind::fault) {
      Finding fault = paths_.fault(state.groups[group].at);
      fault.what += ", in " + grid_.describe(group);
      return fault;
    }
    if (event.kind != GroupEvent::Kind::execution_barrier) continue;
    for (const unsigned sibling : grid_.siblings(group)) {
      const bool stopped = state.groups[sibling].stopped();
      const GroupEvent* other = stopped ? nullptr : &paths_[state.groups[sibling].at];
      if (!stopped && (other->kind != event.kind || other->offset == event.offset)) continue;
      return Finding{
          .kind = Finding::Kind::divergent_barrier,
          .what = fmt::format(
              "divergent barrier, a deadlock: {} waits at {}, but SIMD-group {} {}",
              grid_.describe(group), program_.describe(event.offset),
              grid_.index_in_threadgroup(sibling),
              stopped ? "has stopped" : fmt::format("waits at offset {:#x}", other->offset))};
    }
  }
  return std::nullopt;
}

}  // namespace litmus::interpreter
