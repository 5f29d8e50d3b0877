#include "harness/execute/interpreter/random/random_memory.h"

#include <algorithm>
#include <cstring>

#include "harness/execute/interpreter/memory/memory_system.h"

namespace litmus::interpreter {
namespace {

// No access looks further back, so that a word which everyone writes costs no more than another.
constexpr std::size_t most_missed_writes = 8;

// Above every device address, where each threadgroup's own words are kept apart.
constexpr unsigned threadgroup_shift = 48;

bool adds_to_history(const Access& access, const KnownWrite& before) {
  return MemorySystem::adds_a_write(access, {.value = before.value, .coherent = before.coherent});
}

}  // namespace

RandomMemory::RandomMemory(const Environment& environment, std::mt19937_64& random,
                           std::optional<Rule> broken)
    : environment_(environment),
      random_(random),
      broken_(broken),
      knowledge_(environment.grid, broken),
      in_flight_(environment.grid.groups()) {}

RandomMemory::History& RandomMemory::history_of(unsigned group, const Access& access) {
  const bool is_local = access.in_threadgroup_memory;
  const agx::Address owner = is_local ? environment_.grid.threadgroup_of(group) + 1 : 0;
  History& history = histories_[owner << threadgroup_shift | access.address];
  if (history.empty()) {
    const std::uint32_t initial = is_local ? poison : *environment_.initial_word(access.address);
    history.push_back(&writes_.emplace_back(KnownWrite{.value = initial}));
  }
  return history;
}

KnownWrite* RandomMemory::floor(const History& history, unsigned group,
                                const Access& access) const {
  if (access.in_threadgroup_memory && broken_ != Rule::threadgroup_memory) return history.back();
  const std::size_t oldest = history.size() - std::min(history.size(), most_missed_writes + 1);
  std::size_t position = history.size() - 1;
  while (position > oldest && !knowledge_.binds(*history[position], group, access)) --position;
  return history[position];
}

// As MemorySystem::binds, for two accesses to one word of which the first has been performed.
void RandomMemory::bind(const Pending& earlier, Pending& later) const {
  if (later.access.is_image_load() && !earlier.access.through_image) return;
  if (earlier.access.is_image_write() && !earlier.waited && later.access.reads()) return;
  const Rule rule = later.access.is_image_load() ? Rule::image_load_order
                    : earlier.waited             ? Rule::coherence
                                                 : Rule::word_order;
  if (broken_ != rule && earlier.write->position > later.write->position) {
    later.write = earlier.write;
  }
}

void RandomMemory::issue(unsigned group, std::span<const GroupEvent> accesses) {
  std::vector<Pending>& own = in_flight_[group];
  const bool atomics_are_early = random_() % 2 == 0;
  for (const GroupEvent& event : accesses) {
    const Access& access = event.access;
    History& history = history_of(group, access);
    Pending pending{access, &history, floor(history, group, access), event.load_id, event.slot};
    pending.waited = access.in_threadgroup_memory;
    bool is_early = access.writes() && (!access.reads() || atomics_are_early);
    for (const Pending& earlier : own) {
      if (earlier.history != &history) continue;
      if (earlier.performed) bind(earlier, pending);
      is_early &= earlier.performed;
    }
    own.push_back(pending);
    if (is_early || access.in_threadgroup_memory) perform(group, own.size() - 1);
  }
  retire(group);
}

KnownWrite& RandomMemory::choose(unsigned group, const Pending& pending) {
  const History& history = *pending.history;
  const std::size_t oldest = pending.write->position;
  if (broken_ == Rule::write_order && !pending.access.writes() && oldest > 1) {
    KnownWrite& overwritten = *history[oldest - 1];
    if (overwritten.writer != pending.write->writer &&
        !knowledge_.binds(overwritten, group, pending.access)) {
      return overwritten;
    }
  }
  if (oldest + 1 == history.size() || random_() % 2 == 0) return *history.back();
  std::size_t chosen = oldest + random_() % (history.size() - oldest - 1);
  while (chosen + 1 < history.size() && history[chosen + 1]->by_atomic &&
         adds_to_history(pending.access, *history[chosen])) {
    ++chosen;
  }
  return *history[chosen];
}

void RandomMemory::perform(unsigned group, std::size_t index) {
  const std::span own(in_flight_[group]);
  Pending& pending = own[index];
  History& history = *pending.history;
  for (std::size_t earlier = 0; earlier < index; ++earlier) {
    if (own[earlier].history == &history && !own[earlier].performed) perform(group, earlier);
  }

  const Access& access = pending.access;
  KnownWrite& before = choose(group, pending);
  pending.write = &before;
  pending.value = before.value;
  if (broken_ == Rule::values && before.position != 0 && random_() % 8 == 0) pending.value ^= 0x100;
  pending.performed = true;
  if (adds_to_history(access, before)) {
    pending.write = &writes_.emplace_back(KnownWrite{
        .value = access.result(before.value),
        .position = before.position + 1,
        .writer = group,
        .coherent = access.coherent,
        .by_atomic = access.reads() && broken_ != Rule::atomicity,
        .released = std::max(knowledge_.last_fence(group), access.reads() ? before.released : 0)});
    const auto inserted = history.insert(history.begin() + before.position + 1, pending.write);
    std::for_each(inserted + 1, history.end(), [](KnownWrite* newer) { ++newer->position; });
  }
  for (Pending& later : own.subspan(index + 1)) {
    if (later.history == &history) bind(pending, later);
  }
}

template <typename Predicate>
void RandomMemory::perform_if(unsigned group, Predicate is_needed) {
  const std::vector<Pending>& own = in_flight_[group];
  for (std::size_t index = 0; index < own.size(); ++index) {
    if (!own[index].performed && is_needed(own[index])) perform(group, index);
  }
  retire(group);
}

void RandomMemory::retire(unsigned group) {
  std::erase_if(in_flight_[group], [&](const Pending& pending) {
    if (!pending.performed || !pending.waited) return false;
    knowledge_.learn(*pending.write, group, pending.access);
    return pending.load_id == LoadId::none;
  });
}

void RandomMemory::wait(unsigned group, unsigned slot) {
  const bool is_image_words = slot == image_write_slot;
  if (is_image_words && broken_ == Rule::image_words) return;
  for (Pending& pending : in_flight_[group]) pending.waited |= pending.slot == slot;
  perform_if(group, [&](const Pending& pending) { return is_image_words && pending.slot == slot; });
}

void RandomMemory::fence(unsigned group, FenceScope scope) {
  perform_if(group, [](const Pending& pending) { return pending.waited; });
  knowledge_.fence(group, scope);
}

std::vector<std::uint32_t> RandomMemory::take_values(unsigned group, LoadId load_id) {
  const auto is_of_load = [&](const Pending& pending) { return pending.load_id == load_id; };
  perform_if(group, is_of_load);
  std::vector<std::uint32_t> values;
  for (const Pending& pending : in_flight_[group]) {
    if (is_of_load(pending)) values.push_back(pending.value);
  }
  std::erase_if(in_flight_[group], is_of_load);
  return values;
}

void RandomMemory::perform_all(unsigned group) {
  perform_if(group, [](const Pending&) { return true; });
}

void RandomMemory::stop(unsigned group) {
  perform_all(group);
  for (const Pending& pending : in_flight_[group]) {
    const Access& access = pending.access;
    if (broken_ == Rule::writes_land && access.writes() && !access.coherent) {
      pending.write->lost = true;
    }
  }
  in_flight_[group] = {};
}

void RandomMemory::write_back(std::span<agx::Region> memory) const {
  for (const auto& [address, history] : histories_) {
    if (history.size() == 1) continue;
    const KnownWrite& last = **std::find_if(history.rbegin(), history.rend(),
                                            [](const KnownWrite* write) { return !write->lost; });
    for (agx::Region& region : memory) {
      if (address - region.base >= region.bytes.size()) continue;
      std::memcpy(&region.bytes[address - region.base], &last.value, sizeof last.value);
    }
  }
}

}  // namespace litmus::interpreter
