// "Data Race" and "Acyclicity".
#include "litmus/model/execution.h"

namespace litmus::model {

Relation must_be_acyclic(const Execution& x) {
  const Structure& s = *x.structure;
  const Relation modification_order(s.size(), s.writes,
                                    [&](EventId a) { return x.modified_after(a); });
  const Relation from_reads(s.size(), x.sourced, [&](EventId a) { return x.from_reads(a); });
  return reads_from(x) | x.location_ordered | modification_order | from_reads;
}

EventSet final_writes(const Execution& x, LocationId location) {
  EventSet result;
  for (const EventId write : x.structure->at(location) & x.structure->writes) {
    if (x.overwritten_by(write).empty()) result.insert(write);
  }
  return result;
}

EventSet races_of(const Execution& x, EventId access) {
  EventSet result;
  for (const EventId other : x.structure->conflicts[access] - x.location_ordered[access]) {
    if (!x.location_ordered(other, access)) result.insert(other);
  }
  return result;
}

std::optional<std::pair<EventId, EventId>> first_race(const Execution& x) {
  for (const EventId access : x.structure->conflicts.domain()) {
    if (const EventSet others = races_of(x, access); !others.empty())
      return std::pair(access, others.first());
  }
  return std::nullopt;
}

}  // namespace litmus::model
