#include "litmus/model/execution.h"

namespace litmus::model {

std::optional<std::pair<EventId, EventId>> Execution::unordered_pair(const EventSet& writes) const {
  for (const EventId write : writes) {
    for (const EventId other : (structure->mutually_ordered[write] & writes) - order[write]) {
      if (!order(other, write)) return std::pair(write, other);
    }
  }
  return std::nullopt;
}

EventSet Execution::final_writes(LocationId location) const {
  EventSet result;
  for (const EventId write : structure->at(location) & structure->writes) {
    if (overwritten_by(write).empty()) result.insert(write);
  }
  return result;
}

EventSet Execution::races_of(EventId access) const {
  EventSet result;
  for (const EventId other : structure->conflicts[access] - location_ordered[access]) {
    if (!location_ordered(other, access)) result.insert(other);
  }
  return result;
}

std::optional<std::pair<EventId, EventId>> Execution::first_race() const {
  for (const EventId access : structure->accesses) {
    if (structure->conflicts[access].empty()) continue;
    if (const EventSet others = races_of(access); !others.empty()) {
      return std::pair(access, others.first());
    }
  }
  return std::nullopt;
}

bool Execution::add_order(EventId from, const EventSet& to) {
  const EventSet fresh = to - order[from];
  if (fresh.empty()) return true;
  const EventSet reached = fresh | order.image(fresh);
  if (reached.contains(from)) return false;
  for (const EventId earlier : structure->same_location(from)) {
    if (earlier == from || order(earlier, from)) order[earlier] |= reached;
  }
  return true;
}

bool Execution::complete_order() {
  for (const EventId access : structure->accesses) {
    if (!add_order(access, location_ordered[access])) return false;
  }
  for (bool progressed = true; progressed;) {
    progressed = false;
    const auto add = [&](EventId from, const EventSet& to) {
      if ((to - order[from]).empty()) return true;
      progressed = true;
      return add_order(from, to);
    };
    for (const EventId read : sourced) {
      const EventId write = source[read];
      if (!add(read, from_reads(read))) return false;
      if (write == initial_value) continue;
      if (!add(write, EventSet::only(read))) return false;
      // Were such a write later than the source, the read would from-read it and close a cycle.
      for (const EventId other : structure->mutually_ordered[write] & structure->writes) {
        if (order(other, read) && !add(other, EventSet::only(write))) return false;
      }
    }
  }
  return true;
}

}  // namespace litmus::model
