#include "litmus/search/pruning.h"

namespace litmus::model {
namespace {

// A read-modify-write comes straight after the write that it reads, if they are mutually-ordered.
// Where all of a location's writes are, that gives its release sequences with no order chosen.
void add_heads_by_reads_from(const Execution& x, EventId last, Relation& sequences) {
  EventSet members = EventSet::only(last);
  for (EventId member = last; x.sourced.contains(member);) {
    const EventId source = x.source[member];
    if (source == initial_value || !x.modified_after(source).contains(member)) break;
    if ((members - x.structure->mutually_ordered[source]).empty()) sequences[source].insert(last);
    members.insert(member = source);
  }
}

// A set of storage classes adds to happens-before only if some pair synchronizes for it, and if it
// is the largest that the same operations name.
bool adds_order(const Execution& x, StorageClasses classes, StorageClasses in_use) {
  const Structure& s = *x.structure;
  const EventSet naming = s.with_all_semantics(classes);
  for (unsigned bit = 1; bit <= in_use.bits(); bit *= 2) {
    const StorageClasses larger = classes | (in_use & StorageClasses::from_bits(bit));
    if (larger != classes && s.with_all_semantics(larger) == naming) return false;
  }
  const EventSet ends = naming | s.sequential;
  return x.synchronizes_with.image(ends).intersects(ends) ||
         !s.system_synchronizes_with.image(s.all).empty();
}

}  // namespace

std::optional<std::pair<EventId, EventId>> unordered_pair(const Execution& x,
                                                          const EventSet& writes) {
  for (const EventId write : writes) {
    for (const EventId other : (x.structure->mutually_ordered[write] & writes) - x.order[write]) {
      if (!x.order(other, write)) return std::pair(write, other);
    }
  }
  return std::nullopt;
}

bool add_order(Execution& x, EventId from, const EventSet& to) {
  const EventSet fresh = to - x.order[from];
  if (fresh.empty()) return true;
  const EventSet reached = fresh | x.order.image(fresh);
  if (reached.contains(from)) return false;
  for (const EventId earlier : x.structure->same_location(from)) {
    if (earlier == from || x.order(earlier, from)) x.order[earlier] |= reached;
  }
  return true;
}

bool complete_order(Execution& x) {
  const Structure& s = *x.structure;
  for (const EventId access : s.accesses) {
    if (!add_order(x, access, x.location_ordered[access])) return false;
  }
  for (bool progressed = true; progressed;) {
    progressed = false;
    const auto add = [&](EventId from, const EventSet& to) {
      if ((to - x.order[from]).empty()) return true;
      progressed = true;
      return add_order(x, from, to);
    };
    for (const EventId read : x.sourced) {
      const EventId write = x.source[read];
      if (!add(read, x.from_reads(read))) return false;
      if (write == initial_value) continue;
      if (!add(write, EventSet::only(read))) return false;
      // Were such a write later than the source, the read would from-read it and close a cycle.
      for (const EventId other : s.mutually_ordered[write] & s.writes) {
        if (x.order(other, read) && !add(other, EventSet::only(write))) return false;
      }
    }
  }
  return true;
}

Relation release_sequences(const Execution& x, Progress progress) {
  const Structure& s = *x.structure;
  Relation sequences = Relation(s.size()) | only(s.atomics & s.writes);
  const EventSet continuing = s.rules.model == MemoryModel::vulkan ? s.reads : s.atomics;
  for (EventSet left = continuing & s.writes; !left.empty();) {
    const EventSet writes = s.same_location(left.first()) & s.writes;
    if (progress == Progress::finished && !unordered_pair(x, writes)) {
      for (const EventId head : writes& s.atomics) sequences[head] = release_sequence(x, head);
    } else {
      for (const EventId update : writes& s.reads) add_heads_by_reads_from(x, update, sequences);
    }
    left = left - writes;
  }
  return sequences;
}

void derive_orders(Execution& x) {
  StorageClasses in_use;
  for (const Event& event : x.structure->events) in_use = in_use | event.semantics.classes;
  if (!x.structure->sequential.empty())
    in_use = in_use | StorageClasses{StorageClass::buffer, StorageClass::workgroup};
  std::array<StorageClasses, 1U << storage_class_count> sets;
  std::size_t count = 0;
  for (unsigned subset = in_use.bits(); subset != 0; subset = (subset - 1) & in_use.bits()) {
    if (adds_order(x, StorageClasses::from_bits(subset), in_use))
      sets[count++] = StorageClasses::from_bits(subset);
  }
  x.happens_before = happens_before(x, std::span(sets).first(count));
  x.location_ordered = location_ordered(x);
}

}  // namespace litmus::model
