// An execution, and the relations that the specification derives from it. Reads-from and
// modification order may be only partly chosen: every relation only grows as more is.
#pragma once

#include <limits>
#include <optional>
#include <utility>

#include "litmus/model/structure.h"

namespace litmus::model {

// Stands for a location's initial value where a write is expected.
inline constexpr EventId initial_value = std::numeric_limits<EventId>::max();

struct Execution {
  const Structure* structure = nullptr;
  EventSet sourced;             // the reads whose source is chosen
  std::vector<EventId> source;  // for each of those
  // A strict order on each location's accesses, of which scoped modification order is a part.
  Relation order;

  Relation synchronizes_with;
  Relation happens_before;
  Relation location_ordered;

  // "Scoped Modification Order": the later writes.
  EventSet modified_after(EventId write) const {
    return order[write] & structure->mutually_ordered[write] & structure->writes;
  }
  EventSet overwritten_by(EventId write) const {
    return modified_after(write) | (location_ordered[write] & structure->writes);
  }
  // "Acyclicity": the writes that come after the one whose value the read takes.
  EventSet from_reads(EventId read) const {
    const EventSet later = source[read] == initial_value
                               ? structure->same_location(read) & structure->writes
                               : overwritten_by(source[read]);
    return later - read;
  }
};

// synchronization.cpp
Relation reads_from(const Execution& x);
EventSet release_sequence(const Execution& x, EventId head);
// `sequences` relates each atomic write to its release sequence, real or hypothetical.
Relation synchronizes_with(const Execution& x, const Relation& sequences);
Relation inter_thread_happens_before(const Execution& x, StorageClasses classes);
// The union is over `class_sets`, which may leave out those that add nothing.
Relation happens_before(const Execution& x, std::span<const StorageClasses> class_sets);

// location_order.cpp. For each domain: from a write to the last element of each chain that makes it
// available there, and from the first element of each chain that begins there to its read.
struct Chains {
  ByScope<Relation> availability;
  ByScope<Relation> visibility;
};
Chains chains(const Execution& x);
Relation location_ordered(const Execution& x);

// consistency.cpp
// "Acyclicity": the union in which there may be no cycle.
Relation must_be_acyclic(const Execution& x);
// The writes that nothing overwrites. The location may end with any of them.
EventSet final_writes(const Execution& x, LocationId location);
// "Data Race": the accesses that race with this one.
EventSet races_of(const Execution& x, EventId access);
std::optional<std::pair<EventId, EventId>> first_race(const Execution& x);

// address_spaces.cpp, for OpenCL alone.
// Between two actions on global memory, or two on local memory.
Relation happens_before_in_own_space(const Execution& x);
// The pairs that happen before each other in one space. There may be none.
Relation happens_before_cycles(const Execution& x);
// The non-atomic reads whose source is not a visible side effect.
EventSet reads_of_invisible_writes(const Execution& x);

// sequential_order.cpp. OpenCL's order on such operations, in which there may be no cycle.
Relation sequential_order(const Execution& x);

}  // namespace litmus::model
