#include "harness/execute/interpreter/search/futile_turns.h"

#include <algorithm>

namespace litmus::interpreter {

bool FutileTurns::is_futile(const State& state, std::size_t index, Position chosen) {
  const InFlight& entry = state.in_flight[index];
  const GroupState& own = state.groups[entry.group];
  if (own.stopped()) return false;
  const Paths& paths = machine_.paths();
  const GroupEvent& read = paths[entry.event];
  if (paths[own.at].kind != GroupEvent::Kind::use || paths[own.at].load_id != read.load_id)
    return false;
  const auto is_of_this_load = [&](const InFlight& each) {
    return paths[each.event].load_id == read.load_id;
  };
  const MemorySystem& memory = machine_.memory();
  const Write& write = memory.history(state, read.word)[chosen];
  if (MemorySystem::adds_a_write(read.access, write) || memory.holds_up_another(state, index) ||
      std::ranges::count_if(in_flight_of(state, entry.group), is_of_this_load) != 1) {
    return false;
  }
  const bool defers = own.deferred_fence != EventId::none;
  return comes_back(entry.event, own.at, write.value,
                    defers ? paths[own.deferred_fence].scope : FenceScope::none);
}

bool FutileTurns::is_futile(const State& state, unsigned group) {
  const EventId at = state.groups[group].at;
  const GroupEvent& read = machine_.paths()[at];
  const std::uint32_t value = machine_.memory().last_value(state, read.word);
  if (read.load_id == LoadId::none || read.access.result(value) != value) return false;
  const Stretch rest = stretch_from(after(at));
  const GroupEvent& end = machine_.paths()[rest.end];
  const auto is_of_this_load = [&](const InFlight& each) {
    return machine_.paths()[each.event].load_id == read.load_id;
  };
  return end.kind == GroupEvent::Kind::use && end.load_id == read.load_id &&
         std::ranges::none_of(in_flight_of(state, group), is_of_this_load) &&
         comes_back(at, rest.end, value, rest.widest_fence);
}

FutileTurns::Stretch FutileTurns::stretch_from(EventId first) const {
  for (Stretch stretch{first};; stretch.end = after(stretch.end)) {
    const GroupEvent& event = machine_.paths()[stretch.end];
    if (event.kind != GroupEvent::Kind::wait && event.kind != GroupEvent::Kind::fence)
      return stretch;
    const bool waits = event.kind == GroupEvent::Kind::wait;
    stretch.last_fence = waits ? FenceScope::none : std::max(stretch.last_fence, event.scope);
    stretch.widest_fence = std::max(stretch.widest_fence, stretch.last_fence);
  }
}

// This turn's fence is left for the time of the next turn's, so must acquire no more than that one.
bool FutileTurns::comes_back(EventId read, EventId use, std::uint32_t value, FenceScope fence) {
  if (machine_.program().reachable_until(machine_.paths()[read].offset) ==
      machine_.paths()[read].offset) {
    return false;
  }
  const std::uint64_t key = std::uint64_t{static_cast<std::uint32_t>(use)} << 32 | value;
  auto known = turns_.find(key);
  if (known == turns_.end()) known = turns_.emplace(key, next_turn(use, value)).first;
  const std::optional<Turn>& turn = known->second;
  if (!turn || turn->fence < fence) return false;
  const GroupEvent& now = machine_.paths()[read];
  const GroupEvent& next = machine_.paths()[turn->read];
  return now.access == next.access && now.offset == next.offset;
}

std::optional<FutileTurns::Turn> FutileTurns::next_turn(EventId use, std::uint32_t value) {
  Paths& paths = machine_.paths();
  const EventId loop = stretch_from(paths.resume(use, {&value, 1})).end;
  if (paths[loop].kind != GroupEvent::Kind::loop) return std::nullopt;
  const EventId read = stretch_from(paths.resume(loop, {})).end;
  if (paths[read].kind != GroupEvent::Kind::access) return std::nullopt;
  const Stretch rest = stretch_from(after(read));
  if (paths[rest.end].kind != GroupEvent::Kind::use ||
      paths[rest.end].load_id != paths[read].load_id || !paths.are_alike(use, rest.end))
    return std::nullopt;
  return Turn{read, rest.last_fence};
}

}  // namespace litmus::interpreter
