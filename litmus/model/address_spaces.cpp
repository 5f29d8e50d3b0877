// OpenCL has one happens-before for global memory and another for local memory. Names in quotes are
// sections of the OpenCL API specification.
#include "litmus/model/execution.h"

namespace litmus::model {
namespace {

// A test may give one location two classes. It then belongs to both.
EventSet accesses_of(const Structure& s, StorageClass space) {
  EventSet result;
  for (const EventId access : s.accesses_in({space})) result |= s.same_location(access);
  return result;
}

// "Memory Ordering Rules", "Fence Operations" and "Work-Group Functions". A barrier is one event
// here but two fences there, and nothing leads from the exit fence back to the entry fence.
struct AddressSpace {
  AddressSpace(const Execution& x, StorageClass space) {
    const Structure& s = *x.structure;
    const EventSet naming = s.with_all_semantics({space});
    actions = accesses_of(s, space) | naming;
    const Relation for_both = only(s.sequential) >> x.synchronizes_with >> only(s.sequential);
    const Relation synchronizes = only(naming) >> x.synchronizes_with >> only(naming) | for_both;
    const Relation sequenced = only(actions | for_both.image(s.all)) >> s.program_order >>
                               only(actions | for_both.domain());
    to_exit_fence = synchronizes >> only(s.control_barriers);
    to_others = transitive_closure(sequenced | synchronizes >> only(s.all - s.control_barriers) |
                                   to_exit_fence >> sequenced | s.system_synchronizes_with);
  }

  EventSet actions;
  Relation to_exit_fence;  // in one step
  Relation to_others;      // entry fences among them
};

template <typename Part>
Relation over_spaces(const Execution& x, const Part& part) {
  const Structure& s = *x.structure;
  Relation result(s.size());
  for (unsigned i = 0; i < storage_class_count; ++i) {
    const auto space = static_cast<StorageClass>(i);
    if (s.accesses_in({space}).empty() && s.with_all_semantics({space}).empty()) continue;
    result |= part(AddressSpace(x, space));
  }
  return result;
}

}  // namespace

Relation happens_before_in_own_space(const Execution& x) {
  const Structure& s = *x.structure;
  return over_spaces(x, [&](const AddressSpace& order) {
    return only(order.actions) >>
           (order.to_others | (order.to_others | only(s.all)) >> order.to_exit_fence) >>
           only(order.actions);
  });
}

Relation happens_before_cycles(const Execution& x) {
  const Structure& s = *x.structure;
  return over_spaces(x, [&](const AddressSpace& order) {
    const Relation& before = order.to_others;
    return Relation(s.size(), s.all, [&](EventId a) {
      EventSet both_ways;
      if (!before(a, a)) return both_ways;
      for (const EventId b : before[a]) {
        if (before(b, a)) both_ways.insert(b);
      }
      return both_ways;
    });
  });
}

// Acyclicity has already ruled out a write that another one hides.
EventSet reads_of_invisible_writes(const Execution& x) {
  EventSet result;
  for (const EventId read : x.sourced - x.structure->atomics) {
    const EventId write = x.source[read];
    if (write != initial_value && !x.location_ordered(write, read)) result.insert(read);
  }
  return result;
}

}  // namespace litmus::model
