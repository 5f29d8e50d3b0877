#include "harness/execute/interpreter/memory/paths.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/execute/interpreter/limits.h"

namespace litmus::interpreter {

Paths::Paths(const DecodedProgram& program, Environment& environment, WordTable& words)
    : words_(words) {
  constexpr std::size_t typical_events = 128;
  constexpr std::size_t typical_snapshots = 16;
  events_.reserve(typical_events);
  snapshots_.reserve(typical_snapshots);
  for (unsigned group = 0; group < environment.grid.groups(); ++group) {
    firsts_.push_back(run(SimdGroup(program, environment, group)));
  }
}

EventId Paths::resume(EventId ending, std::span<const std::uint32_t> values) {
  const GroupEvent event = (*this)[ending];
  for (const Branch& branch : snapshots_[event.snapshot].branches) {
    if (std::equal(values.begin(), values.end(), branch.values.begin())) return branch.first;
  }
  SimdGroup group = snapshots_[event.snapshot].group;
  if (event.kind == GroupEvent::Kind::use) group.deliver(event.load_id, values);
  const EventId first = run(std::move(group));
  snapshots_[event.snapshot].branches.push_back({{values.begin(), values.end()}, first});
  return first;
}

const Finding& Paths::fault(EventId ending) const {
  return snapshots_[(*this)[ending].snapshot].group.fault();
}

EventId Paths::run(SimdGroup group) {
  const std::size_t first = events_.size();
  group.run(events_);
  for (GroupEvent& event : std::span(events_).subspan(first)) {
    if (event.kind == GroupEvent::Kind::access)
      event.word = words_.record(group.index(), event.access);
  }
  if (events_.back().kind != GroupEvent::Kind::stop) keep(std::move(group), events_.back());
  if (snapshot_bytes_ + std::span(events_).size_bytes() > max_path_bytes) {
    throw CutOff(
        fmt::format("search cut off: the SIMD-groups' own paths fill {} MB, as when a "
                    "loop counts without end",
                    max_path_bytes >> 20));
  }
  return static_cast<EventId>(first);
}

// Every cycle of a group's states passes a loop that `repeats`.
void Paths::keep(SimdGroup group, GroupEvent& ending) {
  ending.snapshot = snapshots_.size();
  if (ending.kind == GroupEvent::Kind::loop) {
    const std::size_t hash = group.hash();
    for (auto [entry, end] = loop_snapshots_.equal_range(hash); entry != end; ++entry) {
      if (snapshots_[entry->second].group != group) continue;
      ending.snapshot = entry->second;
      ending.repeats = true;
      return;
    }
    loop_snapshots_.emplace(hash, ending.snapshot);
  }
  snapshot_bytes_ += group.size_in_bytes();
  snapshots_.push_back({std::move(group), {}});
}

}  // namespace litmus::interpreter
