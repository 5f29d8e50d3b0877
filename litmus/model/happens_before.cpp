// From "Release Sequence" to "Happens-Before".
#include "litmus/model/execution.h"

namespace litmus::model {
namespace {

// The write straight before a read-modify-write in scoped modification order. That is the one it
// reads, unless it reads one that is no part of that order, such as a non-atomic write.
std::optional<EventId> write_before(const Execution& x, EventId update) {
  const Structure& s = *x.structure;
  if (!x.sourced.contains(update)) return std::nullopt;
  const EventSet peers = s.mutually_ordered[update] & s.writes;
  const EventId source = x.source[update];
  if (source != initial_value && peers.contains(source) && x.order(source, update)) return source;
  if (!x.modification_order_is_total) return std::nullopt;

  EventSet earlier;
  for (const EventId write : s.same_location(update) & s.writes) {
    if (x.order(write, update)) earlier.insert(write);
  }
  for (const EventId write : earlier& peers) {
    if (!x.modified_after(write).intersects(earlier)) return write;
  }
  return std::nullopt;
}

}  // namespace

EventSet release_sequence_heads(const Execution& x, EventId member) {
  const Structure& s = *x.structure;
  EventSet heads;
  EventSet members;
  for (std::optional<EventId> head = member; head; head = write_before(x, *head)) {
    if ((members - s.mutually_ordered[*head]).empty()) heads.insert(*head);
    members.insert(*head);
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
        result[release] |= acquires & s.in_scope[release];
      }
    }
  }
}

void find_inter_thread_happens_before(const Execution& x, StorageClasses classes,
                                      Relation& result) {
  const Structure& s = *x.structure;
  const EventSet naming = s.with_all_semantics(classes);
  const EventSet ordered = s.accesses_in(classes) | naming;

  result = s.system_synchronizes_with;
  for (const EventId a : naming) result[a] |= x.synchronizes_with[a] & naming;
  for (const EventId a : ordered) result[a] |= s.program_order[a] & s.releases & naming;
  for (const EventId a : s.acquires& naming) result[a] |= s.program_order[a] & ordered;
  // An access between an acquire and a release adds nothing: those two are ordered directly.
  result.close(s.has_system_synchronization ? s.all : naming);
}

void find_happens_before(Execution& x, Relation& scratch) {
  const Structure& s = *x.structure;
  x.happens_before = s.program_order;
  x.happens_before |= s.system_synchronizes_with;
  const unsigned named = s.named_classes.bits();
  for (unsigned subset = named; subset != 0; subset = (subset - 1) & named) {
    const StorageClasses classes = StorageClasses::from_bits(subset);
    const EventSet naming = s.with_all_semantics(classes);
    const bool crosses_threads =
        s.has_system_synchronization || x.synchronizes_with.image(naming).intersects(naming);
    if (!crosses_threads) continue;
    find_inter_thread_happens_before(x, classes, scratch);
    x.happens_before |= scratch;
  }
}

}  // namespace litmus::model
