// An execution, perhaps with reads-from and modification order only partly chosen, and the
// relations of the Memory Model appendix of the Vulkan specification, whose section names the
// comments quote. Every relation only grows as more is chosen, so a cycle in a part rules out
// every whole.
#pragma once

#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include "litmus/model/structure.h"

namespace litmus::model {

// Stands for a location's initial value where a write is expected.
inline constexpr EventId initial_value = std::numeric_limits<EventId>::max();

struct Execution {
  const Structure* structure = nullptr;

  EventSet sourced;             // the reads whose source is chosen
  std::vector<EventId> source;  // "reads-from", for each of those
  bool is_finished = false;     // no more will be chosen

  Relation synchronizes_with;
  Relation happens_before;
  Relation location_ordered;

  // The transitive closure of all that "Acyclicity" forbids a cycle in.
  Relation order;

  // "Scoped Modification Order": the later writes. Any other order of them would close a cycle.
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

  // Two mutually-ordered writes of these that modification order does not yet relate.
  std::optional<std::pair<EventId, EventId>> unordered_pair(const EventSet& writes) const;

  // The writes that nothing overwrites. The location may end with any of them.
  EventSet final_writes(LocationId location) const;

  // "Data Race": the accesses that race with this one, as far as is yet known.
  EventSet races_of(EventId access) const;
  std::optional<std::pair<EventId, EventId>> first_race() const;

  // Adds `from` before each of `to`. False if that closes a cycle.
  bool add_order(EventId from, const EventSet& to);

  // Adds location order, reads-from, from-reads, and the modification order that those force.
  // False if there is a cycle.
  bool complete_order();
};

// "Release Sequence": the atomic writes whose sequence, real or hypothetical, holds `member`.
EventSet release_sequence_heads(const Execution& execution, EventId member);

void find_synchronizes_with(const Execution& execution, Relation& result);
void find_inter_thread_happens_before(const Execution& execution, StorageClasses classes,
                                      Relation& result);
void find_happens_before(Execution& execution, Relation& scratch);

// The last elements of the chains that make a write available to each domain, and the first
// elements of those that make writes in each domain visible to a read.
ByScope availability_chains(const Execution& execution, EventId write);
ByScope visibility_chains(const Execution& execution, EventId read);
void find_location_order(Execution& execution, std::vector<ByScope>& scratch);

// OpenCL's order on sequentially consistent operations, in which there may be no cycle.
void find_sequential_order(const Execution& execution, Relation& result);

}  // namespace litmus::model
