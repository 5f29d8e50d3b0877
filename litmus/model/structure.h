// The sets and relations that follow from the events alone, whatever each read takes its value
// from. In this folder a name in quotes is a section of the Vulkan specification's Memory Model
// appendix.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "litmus/model/relation.h"
#include "litmus/program/program.h"

namespace litmus::model {

// One execution of an operation. A read-modify-write is one event. A control barrier's `barrier`
// names its dynamic instance.
struct Event : Operation {
  ThreadId thread{};
};

inline constexpr std::array all_scopes = {Scope::subgroup, Scope::workgroup, Scope::queue_family,
                                          Scope::device};

// One for each scope, or for the memory domain that is its dual.
template <typename T>
using ByScope = std::array<T, all_scopes.size()>;

class Structure {
 public:
  Structure() = default;
  Structure(const Program& program, std::vector<Event> all_events);

  EventId size() const { return events.size(); }
  const EventSet& same_thread(EventId id) const { return of_thread_[index(events[id].thread)]; }
  const EventSet& at(LocationId location) const { return at_location_[index(location)]; }
  const EventSet& same_location(EventId access) const { return at(events[access].location); }
  // Whatever reaches this domain reaches the next too, which then orders all that this one does.
  bool is_only_passed_through(std::size_t domain) const {
    return domain + 1 < all_scopes.size() && reaches_domain[domain] == reaches_domain[domain + 1];
  }
  EventSet accesses_in(StorageClasses classes) const;
  EventSet with_all_semantics(StorageClasses classes) const;

  Rules rules;
  std::vector<Event> events;
  EventSet all, reads, writes, accesses, atomics, non_private;
  EventSet barriers, control_barriers, releases, acquires, sequential;
  EventSet available_to_device, visible_from_device;
  ByScope<EventSet> reaches_domain;  // with any availability or visibility that it has

  Relation program_order;
  Relation system_synchronizes_with;  // transitive
  ByScope<Relation> same_instance;
  ByScope<bool> is_shared{};  // else each instance has one thread, and program order says it all
  Relation in_scope;          // each is in the instance of the other's memory scope
  Relation locally_in_scope;  // where Rules::equal_scopes holds, the same for local memory
  Relation same_reference;    // and same location
  Relation mutually_ordered;
  Relation conflicts;  // the pairs that race unless they are location-ordered

  Relation made_available_by;  // from a write to the availability operations that include it
  Relation makes_visible;      // from a visibility operation to the reads that it includes

  // A release synchronizes through an atomic write, and an acquire through an atomic read.
  Relation releases_through;
  Relation acquired_by;
  Relation synchronizes_by_control_barrier;

 private:
  template <typename Row>
  Relation relate(const EventSet& from, const Row& row) const {
    return {size(), from, row};
  }

  void classify(const Program& program);
  void relate_threads(const Program& program);
  void relate_scopes();
  void relate_accesses();
  void relate_semantics();
  void relate_control_barriers();

  std::vector<EventSet> of_thread_;
  std::vector<EventSet> at_location_;
  ByScope<EventSet> scope_at_least_;
  std::array<EventSet, storage_class_count> in_class_;
  std::array<EventSet, storage_class_count> naming_class_;
  EventSet coherent_, semantics_make_available_, semantics_make_visible_;
};

}  // namespace litmus::model
