// OpenCL asks for one total order of the sequentially consistent operations. It exists when the
// edges that its rules force have no cycle. Only operations in each other's scope are ordered.
#include "litmus/model/execution.h"

namespace litmus::model {
namespace {

// The atomics that stand for a sequentially consistent operation on one side of it: itself, or
// those that a fence orders.
template <typename Beside>
EventSet atomics_beside(const Structure& s, EventId operation, Beside is_beside) {
  if (s.accesses.contains(operation)) return EventSet::only(operation);
  EventSet result;
  for (const EventId atomic : s.atomics & s.accesses_in(s.events[operation].semantics.classes)) {
    if (is_beside(atomic)) result.insert(atomic);
  }
  return result;
}

EventSet coherence_successors(const Execution& x, const EventSet& atomics) {
  const Structure& s = *x.structure;
  if (s.rules.cumulative_fences) return x.order.image(atomics);
  EventSet later;
  for (const EventId write : atomics& s.writes) later |= x.modified_after(write);
  for (const EventId read : atomics& s.reads) {
    later |= x.from_reads(read) & s.mutually_ordered[read];
  }
  return later;
}

}  // namespace

void find_sequential_order(const Execution& x, Relation& result) {
  const Structure& s = *x.structure;
  const Relation& fenced = s.rules.cumulative_fences ? x.happens_before : s.program_order;
  result.clear(s.size());
  for (const EventId a : s.sequential) {
    const Event& first = s.events[a];
    const EventSet later =
        coherence_successors(x, atomics_beside(s, a, [&](EventId e) { return fenced(a, e); }));
    for (const EventId b : (s.sequential & s.in_scope[a]) - a) {
      const Event& second = s.events[b];
      const bool is_one_barrier = s.control_barriers.contains(a) &&
                                  s.control_barriers.contains(b) && first.barrier == second.barrier;
      if (is_one_barrier) continue;
      // OpenCL has one happens-before for global memory and another for local memory.
      const bool share_class =
          (first.semantics.classes.bits() & second.semantics.classes.bits()) != 0;
      if ((share_class && x.happens_before(a, b)) ||
          later.intersects(atomics_beside(s, b, [&](EventId e) { return fenced(e, b); }))) {
        result[a].insert(b);
      }
    }
  }
}

}  // namespace litmus::model
