// The sets and relations that follow from the events alone. They are worked out when events are
// added, which for a test with no branch is once, and are shared by every choice of reads-from.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "litmus/model/event.h"
#include "litmus/model/relation.h"

namespace litmus::model {

inline constexpr std::array all_scopes = {Scope::subgroup, Scope::workgroup, Scope::queue_family,
                                          Scope::device};

// One set for each scope, or for the memory domain that is its dual.
using ByScope = std::array<EventSet, all_scopes.size()>;

class Structure {
 public:
  void rebuild(const Program& program, std::span<const Event> new_events);

  EventId size() const { return events.size(); }
  const EventSet& same_thread(EventId id) const { return of_thread_[index(events[id].thread)]; }
  EventSet before(EventId id) const { return same_thread(id) & EventSet::below(id); }
  EventSet after(EventId id) const { return same_thread(id) - EventSet::below(id + 1); }
  const EventSet& at(LocationId location) const { return at_location_[index(location)]; }
  const EventSet& same_location(EventId access) const { return at(events[access].location); }

  // The events of all threads in the same instance of `scope` as this one's.
  const EventSet& same_instance(EventId id, Scope scope) const {
    return instances_[index(events[id].thread)][index(scope)];
  }

  // Those in scope of this one, when the two meet through memory of this class.
  EventSet inclusive_with(EventId id, StorageClass through) const;
  EventSet accesses_in(StorageClasses classes) const;
  EventSet with_all_semantics(StorageClasses classes) const;

  // An atomic whose semantics are all borrowed (Rules::split_atomics) is ordered only by the
  // releases and acquires that name its own storage class. Otherwise these hold every event.
  EventSet may_order(EventId id) const {
    return borrowing_.contains(id) ? naming_class_[index(events[id].storage)] : all;
  }
  EventSet may_be_ordered_by(EventId id) const {
    return borrowing_.empty() ? all
                              : all - (borrowing_ - accesses_in(events[id].semantics.classes));
  }

  Rules rules;
  std::vector<Event> events;

  EventSet all, reads, writes, accesses, atomics, non_private;
  EventSet barriers, control_barriers, releases, acquires, sequential;
  EventSet available_to_device, visible_from_device;
  ByScope scope_at_least;
  StorageClasses named_classes;  // in the semantics of any event

  std::size_t same_location_pairs = 0;  // what the cost of checking acyclicity grows with

  Relation program_order;
  Relation system_synchronizes_with;  // transitive
  bool has_system_synchronization = false;
  Relation same_reference;  // and same location
  Relation in_scope;        // each is in the instance of the other's memory scope
  Relation mutually_ordered;
  Relation conflicts;  // the pairs that race unless they are location-ordered

  // From an access to the operations whose availability or visibility includes it.
  Relation made_available_by;
  Relation made_visible_by;

  // From an atomic to the releases or acquires that can synchronize through it: itself, and the
  // barriers on the right side of it that name its storage class.
  Relation synchronizers;

  Relation synchronizes_by_control_barrier;

 private:
  void rejoin_split_atomics();
  void classify(const Program& program);
  void group_threads(const Program& program);
  void relate_accesses();
  void relate_availability();
  void relate_control_barriers();
  void relate_system(const Program& program);

  std::vector<EventSet> of_thread_;
  std::vector<EventSet> at_location_;
  std::vector<ByScope> instances_;
  std::array<EventSet, storage_class_count> in_class_;
  std::array<EventSet, storage_class_count> naming_class_;
  EventSet borrowing_;
  EventSet makes_available_, makes_visible_;  // by their semantics
};

}  // namespace litmus::model
