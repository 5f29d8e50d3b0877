#include "harness/execute/interpreter/memory/memory_system.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/execute/interpreter/limits.h"

namespace litmus::interpreter {
namespace {

template <typename Predicate>
void erase_in_flight(State& state, unsigned group, Predicate is_over) {
  const std::span<InFlight> own = in_flight_of(state, group);
  const auto first = state.in_flight.begin() + (own.data() - state.in_flight.data());
  const auto end = first + own.size();
  state.in_flight.erase(std::remove_if(first, end, is_over), end);
}

void set_change(State& state, std::uint32_t slot, std::uint32_t change) {
  std::vector<std::uint32_t>& changes = state.changes;
  if (slot >= changes.size() && change == 0) return;
  if (slot >= changes.size()) changes.resize(slot + 1);
  changes[slot] = change;
  while (!changes.empty() && changes.back() == 0) changes.pop_back();
}

}  // namespace

void MemorySystem::initialise(State& state) const {
  for (const WordId id : words_.columns()) {
    state.writes.push_back({.value = words_[id].initial, .column = words_[id].column});
  }
  views_.initialise(state, words_.columns().size());
}

std::span<const Write> MemorySystem::history(const State& state, WordId id) const {
  const unsigned column = words_[id].column;
  const auto first =
      std::partition_point(state.writes.begin() + column, state.writes.end(),
                           [column](const Write& write) { return write.column < column; });
  auto last = first + 1;
  while (last != state.writes.end() && last->column == column) ++last;
  return {first, last};
}

std::uint32_t MemorySystem::last_value(const State& state, WordId id) const {
  const Word& word = words_[id];
  if (word.has_history()) return history(state, id).back().value;
  return word.initial ^ state.change(word.slot);
}

bool MemorySystem::claim(State& state, unsigned group, WordId id) const {
  const std::uint32_t slot = words_[id].owner_slot;
  if (slot == Word::no_slot) return true;
  if (state.change(slot) == 0) set_change(state, slot, group + 1);
  return state.change(slot) == group + 1;
}

void MemorySystem::clear_threadgroup_memory(State& state, unsigned threadgroup) const {
  for (const std::uint32_t slot : words_.slots_of(threadgroup)) set_change(state, slot, 0);
}

// An atomic that leaves the word as it was counts as a load, which is what lets a spin on an
// exchange end. It would still make a non-coherent value coherent, so that case is a write.
bool MemorySystem::adds_a_write(const Access& access, const Write& before) {
  if (access.kind != Access::Kind::atomic) return access.writes();
  if (access.atomic == agx::AtomicOp::compare_exchange && before.value != access.expected) {
    return false;
  }
  return access.result(before.value) != before.value || !before.coherent;
}

// A group's accesses to one word keep their order, except that a read can miss an image write that
// is not complete, and an image load can miss whatever did not go through the image.
bool MemorySystem::binds(const InFlight& earlier, const GroupEvent& later) const {
  const GroupEvent& event = paths_[earlier.event];
  if (event.word != later.word) return false;
  if (later.access.is_image_load() && !event.access.through_image) return false;
  return !event.access.is_image_write() || earlier.waited || !later.access.reads();
}

Effect MemorySystem::perform_without_history(State& state, const GroupEvent& event) const {
  const std::uint32_t old = last_value(state, event.word);
  const Effect effect{.read = old, .written = event.access.result(old)};
  const Word& word = words_[event.word];
  if (event.access.writes()) set_change(state, word.slot, word.initial ^ effect.written);
  return effect;
}

std::optional<Effect> MemorySystem::issue(State& state, unsigned group, EventId id) const {
  const GroupEvent& event = paths_[id];
  const Word& word = words_[event.word];
  InFlight entry{.event = id, .group = static_cast<std::uint16_t>(group)};
  std::optional<Effect> effect;
  if (word.has_history()) {
    entry.position = views_.floor(state, group, word.column, event.access);
    for (const InFlight& earlier : in_flight_of(state, group)) {
      if (earlier.performed && binds(earlier, event)) {
        entry.position = std::max(entry.position, earlier.position);
      }
    }
  } else {
    effect = perform_without_history(state, event);
    if (event.load_id == LoadId::none) return effect;
    entry.value = effect->read;
    entry.performed = entry.waited = true;
  }
  if (state.in_flight.size() == max_in_flight) {
    throw CutOff(fmt::format("search cut off: {} accesses are in flight", max_in_flight));
  }
  const auto end =
      std::partition_point(state.in_flight.begin(), state.in_flight.end(),
                           [group](const InFlight& each) { return each.group <= group; });
  state.in_flight.insert(end, entry);
  return effect;
}

bool MemorySystem::is_ready(const State& state, std::size_t index) const {
  const InFlight& entry = state.in_flight[index];
  if (entry.performed) return false;
  const WordId word = paths_[entry.event].word;
  for (; index > 0 && state.in_flight[index - 1].group == entry.group; --index) {
    const InFlight& earlier = state.in_flight[index - 1];
    if (!earlier.performed && paths_[earlier.event].word == word) return false;
  }
  return true;
}

bool MemorySystem::holds_up_another(const State& state, std::size_t index) const {
  const InFlight& entry = state.in_flight[index];
  const WordId word = paths_[entry.event].word;
  for (const InFlight& later : std::span(state.in_flight).subspan(index + 1)) {
    if (later.group != entry.group) break;
    if (paths_[later.event].word == word) return true;
  }
  return false;
}

bool MemorySystem::can_recur(const State& state, std::size_t index, Position chosen) const {
  const GroupEvent& event = paths_[state.in_flight[index].event];
  const auto newer = history(state, event.word).subspan(chosen + 1);
  return !event.access.coherent || std::none_of(newer.begin(), newer.end(),
                                                [](const Write& write) { return write.coherent; });
}

void MemorySystem::insert(State& state, const GroupEvent& event, Position position,
                          std::uint32_t value) const {
  const std::span<const Write> writes = history(state, event.word);
  if (writes.size() > max_writes_to_a_word) {
    throw CutOff(fmt::format("search cut off: the word at {:#x} is written more than {} times",
                             event.access.address, max_writes_to_a_word));
  }
  const std::uint16_t column = writes.front().column;
  if (position < writes.size()) {
    views_.make_room(state, column, position);
    for (InFlight& entry : state.in_flight) {
      entry.position += entry.position >= position && paths_[entry.event].word == event.word;
    }
  }
  state.writes.insert(state.writes.begin() + (writes.data() - state.writes.data()) + position,
                      {value, column, event.access.coherent, event.access.reads()});
}

Effect MemorySystem::perform(State& state, std::size_t index, Position chosen) const {
  InFlight& entry = state.in_flight[index];
  const GroupEvent& event = paths_[entry.event];
  const std::span<const Write> writes = history(state, event.word);
  const Write before = writes[chosen];
  Effect effect{.read = before.value, .written = event.access.result(before.value)};
  if (chosen + 1U < writes.size()) effect.newer = writes.back().value;

  const bool adds = adds_a_write(event.access, before);
  if (adds) insert(state, event, chosen + 1, effect.written);
  entry.position = chosen + adds;
  entry.value = event.load_id == LoadId::none ? 0 : before.value;
  entry.performed = true;
  for (InFlight& later : std::span(state.in_flight).subspan(index + 1)) {
    if (later.group != entry.group) break;
    if (binds(entry, paths_[later.event])) {
      later.position = std::max(later.position, entry.position);
    }
  }
  retire(state, entry.group);
  return effect;
}

void MemorySystem::wait(State& state, unsigned group, unsigned slot) const {
  for (InFlight& entry : in_flight_of(state, group)) {
    if (paths_[entry.event].slot == slot) entry.waited = true;
  }
  retire(state, group);
}

void MemorySystem::retire(State& state, unsigned group) const {
  const bool stopped = state.groups[group].stopped();
  erase_in_flight(state, group, [&](const InFlight& entry) {
    if (!entry.performed) return false;
    if (stopped || !entry.waited) return stopped;
    const GroupEvent& event = paths_[entry.event];
    const Word& word = words_[event.word];
    if (word.has_history()) {
      View seen{entry.position, entry.position};
      // Where every access is coherent, the two halves of a view bind alike, and one is enough.
      if (word.always_coherent && reductions_ != Reductions::off) {
        seen.in_threadgroup = 0;
      } else if (!history(state, event.word)[entry.position].coherent) {
        seen.coherent = 0;
      }
      views_.learn(state, group, event.access, word.column, seen);
    }
    return event.load_id == LoadId::none;
  });
}

void MemorySystem::take_values(State& state, unsigned group, LoadId load_id,
                               std::vector<std::uint32_t>& values) const {
  values.clear();
  erase_in_flight(state, group, [&](const InFlight& entry) {
    if (paths_[entry.event].load_id != load_id) return false;
    values.push_back(entry.value);
    return true;
  });
}

}  // namespace litmus::interpreter
