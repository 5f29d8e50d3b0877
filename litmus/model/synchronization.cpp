// From "Release Sequence" to "Happens-Before".
#include "litmus/model/execution.h"

namespace litmus::model {

Relation reads_from(const Execution& x) {
  Relation result(x.structure->size());
  for (const EventId read : x.sourced) {
    if (x.source[read] != initial_value) result[x.source[read]].insert(read);
  }
  return result;
}

// "Release Sequence": the head, and the read-modify-writes that follow it in its scoped
// modification order with nothing between. In OpenCL the later stores of its own work-item continue
// it too.
EventSet release_sequence(const Execution& x, EventId head) {
  const Structure& s = *x.structure;
  const EventSet later = x.modified_after(head);
  const EventSet continuing =
      s.rules.model == MemoryModel::vulkan ? s.reads : s.reads | s.same_thread(head);
  const EventSet unbroken = (later & continuing) - x.order.image(later - continuing);
  const Relation followed_by(s.size(), unbroken | EventSet::only(head), [&](EventId member) {
    EventSet next = x.modified_after(member);
    for (const EventId each : x.modified_after(member)) next = next - x.modified_after(each);
    return next & unbroken;
  });
  return transitive_closure(followed_by)[head] | EventSet::only(head);
}

// "Synchronizes-With". Its four cases of an atomic or a barrier on each side are one here.
Relation synchronizes_with(const Execution& x, const Relation& sequences) {
  const Structure& s = *x.structure;
  const Relation head_to_read =
      sequences >> (reads_from(x) & s.mutually_ordered) & s.mutually_ordered;
  Relation result = (s.releases_through >> head_to_read >> s.acquired_by & s.in_scope) |
                    s.synchronizes_by_control_barrier;
  if (s.rules.equal_scopes) {
    const EventSet local = s.accesses_in({StorageClass::workgroup});
    result |=
        s.releases_through >> only(local) >> head_to_read >> s.acquired_by & s.locally_in_scope;
  }
  return result;
}

// "Inter-Thread-Happens-Before". In OpenCL, two sequentially consistent operations that synchronize
// do so for every class.
Relation inter_thread_happens_before(const Execution& x, StorageClasses classes) {
  const Structure& s = *x.structure;
  const EventSet naming = s.with_all_semantics(classes);
  const EventSet ordered = s.accesses_in(classes) | naming | s.sequential;
  const EventSet release = s.releases & (naming | s.sequential);
  const EventSet acquire = s.acquires & (naming | s.sequential);
  return transitive_closure(only(naming) >> x.synchronizes_with >> only(naming) |
                            only(s.sequential) >> x.synchronizes_with >> only(s.sequential) |
                            only(ordered) >> s.program_order >> only(release) |
                            only(acquire) >> s.program_order >> only(ordered) |
                            s.system_synchronizes_with);
}

// "Happens-Before", which is not transitive.
Relation happens_before(const Execution& x, std::span<const StorageClasses> class_sets) {
  Relation result = x.structure->program_order | x.structure->system_synchronizes_with;
  for (const StorageClasses classes : class_sets) result |= inter_thread_happens_before(x, classes);
  return result;
}

}  // namespace litmus::model
