#include "harness/execute/interpreter/memory/paths.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/execute/interpreter/limits.h"

namespace litmus::interpreter {

Paths::Paths(const Program& program, Environment& environment, Words& words) : words_(words) {
  constexpr std::size_t typical_events = 128;
  constexpr std::size_t typical_pauses = 16;
  events_.reserve(typical_events);
  pauses_.reserve(typical_pauses);
  for (unsigned group = 0; group < environment.grid.groups(); ++group) {
    firsts_.push_back(run(SimdGroup(program, environment, group)));
  }
}

EventId Paths::resume(EventId ending, std::span<const std::uint32_t> values) {
  const Event event = (*this)[ending];
  for (const Branch& branch : pauses_[event.pause].branches) {
    if (std::equal(values.begin(), values.end(), branch.values.begin())) return branch.first;
  }
  SimdGroup group = pauses_[event.pause].group;
  if (event.kind == Event::Kind::need) group.deliver(event.ticket, values);
  const EventId first = run(std::move(group));
  pauses_[event.pause].branches.push_back({{values.begin(), values.end()}, first});
  return first;
}

const Finding& Paths::fault(EventId ending) const {
  return pauses_[(*this)[ending].pause].group.fault();
}

EventId Paths::run(SimdGroup group) {
  const std::size_t first = events_.size();
  group.run(events_);
  for (Event& event : std::span(events_).subspan(first)) {
    if (event.kind == Event::Kind::access) event.word = words_.record(group.index(), event.access);
  }
  if (events_.back().kind != Event::Kind::stop) keep(std::move(group), events_.back());
  if (pause_bytes_ + std::span(events_).size_bytes() > max_path_bytes) {
    throw Undecided(
        fmt::format("search cut off: the SIMD-groups' own paths fill {} MB, as when a "
                    "loop counts without end",
                    max_path_bytes >> 20));
  }
  return static_cast<EventId>(first);
}

// Every cycle of a group's states passes a loop that `repeats`.
void Paths::keep(SimdGroup group, Event& ending) {
  ending.pause = pauses_.size();
  if (ending.kind == Event::Kind::loop) {
    const std::size_t hash = group.hash();
    for (auto [entry, end] = loop_pauses_.equal_range(hash); entry != end; ++entry) {
      if (pauses_[entry->second].group != group) continue;
      ending.pause = entry->second;
      ending.repeats = true;
      return;
    }
    loop_pauses_.emplace(hash, ending.pause);
  }
  pause_bytes_ += group.size_in_bytes();
  pauses_.push_back({std::move(group), {}});
}

}  // namespace litmus::interpreter
