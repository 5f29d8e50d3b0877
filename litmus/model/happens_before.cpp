// From "Release Sequence" to "Happens-Before".
#include "litmus/model/execution.h"

namespace litmus::model {
namespace {

// The read-modify-writes that follow `head` in its scoped modification order with nothing between.
// In OpenCL the later stores of the head's own work-item continue the sequence too.
EventSet release_sequence(const Execution& x, EventId head) {
  const Structure& s = *x.structure;
  const EventSet later = x.modified_after(head);
  const EventSet continuing =
      s.rules.model == MemoryModel::vulkan ? s.reads : s.reads | s.same_thread(head);
  const EventSet unbroken = (later & continuing) - x.order.image(later - continuing);
  EventSet members = EventSet::only(head);
  for (EventSet newest = members; !newest.empty();) {
    EventSet next;
    for (const EventId member : newest) {
      EventSet straight_after = x.modified_after(member);
      for (const EventId each : x.modified_after(member)) {
        straight_after = straight_after - x.modified_after(each);
      }
      next |= straight_after & unbroken;
    }
    newest = next - members;
    members |= newest;
  }
  return members;
}

// A read-modify-write comes straight after the write that it reads, if they are mutually-ordered.
// Where all of a location's writes are, that gives its release sequences with no order chosen.
EventSet heads_by_reads_from(const Execution& x, EventId member) {
  const Structure& s = *x.structure;
  EventSet heads = EventSet::only(member);
  EventSet members = heads;
  while (x.sourced.contains(member)) {
    const EventId source = x.source[member];
    if (source == initial_value || !x.modified_after(source).contains(member)) break;
    if ((members - s.mutually_ordered[source]).empty()) heads.insert(source);
    members.insert(member = source);
  }
  return heads;
}

}  // namespace

EventSet release_sequence_heads(const Execution& x, EventId member) {
  const Structure& s = *x.structure;
  const EventSet writes = s.same_location(member) & s.writes;
  const bool may_continue = s.reads.contains(member) || s.rules.model != MemoryModel::vulkan;
  if (!x.is_finished || !may_continue || x.unordered_pair(writes)) {
    return heads_by_reads_from(x, member);
  }
  EventSet heads;
  for (const EventId head : writes& s.atomics) {
    if (release_sequence(x, head).contains(member)) heads.insert(head);
  }
  return heads;
}

// The four cases of an atomic or a barrier on each side are one here: `synchronizers` holds both.
void find_synchronizes_with(const Execution& x, Relation& result) {
  const Structure& s = *x.structure;
  result = s.synchronizes_by_control_barrier;
  for (const EventId read : x.sourced & s.atomics) {
    const EventId write = x.source[read];
    const EventSet acquires = (s.synchronizers[read] & s.acquires) - s.before(read);
    if (acquires.empty() || write == initial_value || !s.mutually_ordered(read, write)) continue;
    for (const EventId head : release_sequence_heads(x, write) & s.mutually_ordered[read]) {
      for (const EventId release : (s.synchronizers[head] & s.releases) - s.after(head)) {
        result[release] |= acquires & s.inclusive_with(release, s.events[read].storage);
      }
    }
  }
}

void find_inter_thread_happens_before(const Execution& x, StorageClasses classes,
                                      Relation& result) {
  const Structure& s = *x.structure;
  const EventSet naming = s.with_all_semantics(classes);
  // In OpenCL two sequentially consistent operations that synchronize do so for every class.
  const EventSet synchronizing = naming | s.sequential;
  const EventSet ordered = s.accesses_in(classes) | synchronizing;
  result = s.system_synchronizes_with;
  for (const EventId a : naming) result[a] |= x.synchronizes_with[a] & naming;
  for (const EventId a : s.sequential) result[a] |= x.synchronizes_with[a] & s.sequential;
  for (const EventId a : ordered)
    result[a] |= s.program_order[a] & s.releases & synchronizing & s.may_order(a);
  for (const EventId a : s.acquires& synchronizing)
    result[a] |= s.program_order[a] & ordered & s.may_be_ordered_by(a);
  // An access between an acquire and a release adds nothing: those two are ordered directly.
  result.close(s.has_system_synchronization ? s.all : synchronizing);
}

void find_happens_before(Execution& x, Relation& scratch) {
  const Structure& s = *x.structure;
  x.happens_before = s.program_order;
  x.happens_before |= s.system_synchronizes_with;
  const unsigned named = s.named_classes.bits();
  for (unsigned subset = named; subset != 0; subset = (subset - 1) & named) {
    const StorageClasses classes = StorageClasses::from_bits(subset);
    const EventSet naming = s.with_all_semantics(classes) | s.sequential;
    const bool crosses_threads =
        s.has_system_synchronization || x.synchronizes_with.image(naming).intersects(naming);
    if (!crosses_threads) continue;
    find_inter_thread_happens_before(x, classes, scratch);
    x.happens_before |= scratch;
  }
}

}  // namespace litmus::model
