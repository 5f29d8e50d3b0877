// OpenCL asks for one total order of the sequentially consistent operations. It exists when the
// edges that its rules force have no cycle. Only operations of inclusive scope are ordered.

#include "litmus/model/execution.h"

namespace litmus::model {
namespace {

// The atomics that stand for a sequentially consistent operation on one side of it: itself, or
// those of `side` that a fence orders.
EventSet atomics_beside(const Structure& s, EventId operation, const EventSet& side) {
  if (s.accesses.contains(operation)) return EventSet::only(operation);
  return side & s.atomics & s.accesses_in(s.events[operation].semantics.classes);
}

// Whether coherence puts `a` before `b`.
bool is_coherence_ordered(const Execution& x, EventId a, EventId b) {
  const Structure& s = *x.structure;
  const EventSet after_a = atomics_beside(s, a, s.program_order[a]);
  const EventSet before_b = atomics_beside(s, b, s.same_thread(b) - s.program_order[b]);
  EventSet later;
  // No rule ties modification order to a fence on one side and an atomic on the other.
  if (s.accesses.contains(a) == s.accesses.contains(b)) {
    for (const EventId write : after_a& s.writes) later |= x.modified_after(write);
  }
  for (const EventId read : after_a& s.reads) {
    const bool reads_weaker_store =
        x.source[read] != initial_value && !s.sequential.contains(x.source[read]);
    if (read == a && s.accesses.contains(b) && reads_weaker_store) continue;
    later |= x.from_reads(read) & s.mutually_ordered[read];
  }
  return later.intersects(before_b);
}

// A load may read a store that is not sequentially consistent, unless that store happens-before the
// last write of the location to precede the load in the order. So the load cannot stand straight
// after such a write: it comes before that one, or after the next. False if this adds nothing.
bool place_loads_of_weaker_stores(const Execution& x, const Relation& happens_before,
                                  Relation& order) {
  const Structure& s = *x.structure;
  const Relation given = order;
  const Relation closed = transitive_closure(order);
  for (const EventId load : s.sequential & s.reads) {
    const EventId store = x.source[load];
    if (store == initial_value || s.sequential.contains(store)) continue;
    const EventSet writes = s.sequential & s.writes & s.mutually_ordered[load];
    for (const EventId write : writes& happens_before[store]) {
      const EventSet later = x.modified_after(write) & writes;
      const EventSet next = later - x.order.image(later);
      if (next.empty() || closed[load].intersects(next)) order[load].insert(write);
      if (!next.empty() && closed(write, load)) order[next.first()].insert(load);
    }
  }
  return order != given;
}

}  // namespace

Relation sequential_order(const Execution& x) {
  const Structure& s = *x.structure;
  const Relation happens_before = happens_before_in_own_space(x);
  Relation result(s.size());
  for (const EventId a : s.sequential) {
    const Event& first = s.events[a];
    for (const EventId b : s.sequential - a) {
      const Event& second = s.events[b];
      const StorageClasses common = first.semantics.classes & second.semantics.classes;
      const bool is_local = s.rules.equal_scopes && common.contains(StorageClass::workgroup);
      const bool is_one_barrier = s.control_barriers.contains(a) &&
                                  s.control_barriers.contains(b) && first.barrier == second.barrier;
      if (is_one_barrier || !(is_local ? s.locally_in_scope : s.in_scope)(a, b)) continue;
      if (happens_before(a, b) || is_coherence_ordered(x, a, b)) result[a].insert(b);
    }
  }
  while (place_loads_of_weaker_stores(x, happens_before, result)) {
  }
  return result;
}

}  // namespace litmus::model
