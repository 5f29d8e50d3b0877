#include "litmus/model/structure.h"

namespace litmus::model {

Structure::Structure(const Program& program, std::vector<Event> all_events)
    : rules(program.rules), events(std::move(all_events)), all(EventSet::below(size())) {
  classify(program);
  relate_threads(program);
  relate_scopes();
  relate_accesses();
  relate_semantics();
  relate_control_barriers();
}

void Structure::classify(const Program& program) {
  of_thread_.resize(program.agents.size());
  at_location_.resize(program.memory.size());
  for (const EventId id : all) {
    const Event& e = events[id];
    const auto include = [id](EventSet& set, bool belongs) {
      if (belongs) set.insert(id);
    };
    include(of_thread_[index(e.thread)], true);
    include(reads, e.reads());
    include(writes, e.writes());
    include(barriers, e.is_barrier());
    include(control_barriers, e.opcode == Opcode::control_barrier);
    include(available_to_device, e.opcode == Opcode::available_to_device);
    include(visible_from_device, e.opcode == Opcode::visible_from_device);
    include(releases, e.semantics.releases() && e.opcode != Opcode::load);
    include(acquires, e.semantics.acquires() && e.opcode != Opcode::store);
    include(sequential, e.semantics.order == Order::sequential);
    // NIR has barriers that do either with no release or acquire.
    include(semantics_make_available_,
            e.semantics.make_available && (releases.contains(id) || e.is_barrier()));
    include(semantics_make_visible_,
            e.semantics.make_visible && (acquires.contains(id) || e.is_barrier()));
    const bool has_domain =
        e.sharing >= Sharing::coherent || e.semantics.make_available || e.semantics.make_visible;
    for (const Scope scope : all_scopes) {
      include(scope_at_least_[index(scope)], e.scope >= scope);
      include(reaches_domain[index(scope)], e.domain >= scope && has_domain);
    }
    for (unsigned i = 0; i < storage_class_count; ++i) {
      include(naming_class_[i], e.semantics.classes.contains(static_cast<StorageClass>(i)));
    }
    if (!e.accesses_memory()) continue;
    accesses.insert(id);
    at_location_[index(e.location)].insert(id);
    in_class_[index(e.storage)].insert(id);
    include(non_private, e.sharing >= Sharing::non_private);
    include(coherent_, e.sharing >= Sharing::coherent);
    include(atomics, e.sharing == Sharing::atomic);
  }
}

// "Program-Order", "Scope" and "System-Synchronizes-With".
void Structure::relate_threads(const Program& program) {
  program_order = relate(all, [&](EventId a) { return same_thread(a) - EventSet::below(a + 1); });

  same_instance.fill(Relation(size()));
  for (std::size_t a = 0; a < of_thread_.size(); ++a) {
    for (const Scope scope : all_scopes) {
      EventSet instance;
      for (std::size_t b = 0; b < of_thread_.size(); ++b) {
        if (share_instance(program.agents[a].placement, program.agents[b].placement, scope)) {
          instance |= of_thread_[b];
        }
      }
      if (instance != of_thread_[a]) is_shared[index(scope)] = true;
      for (const EventId id : of_thread_[a]) same_instance[index(scope)][id] = instance;
    }
  }

  Relation stated(size());
  for (const auto& [first, second] : program.system_synchronizes_with) {
    for (const EventId id : of_thread_[index(first)]) stated[id] |= of_thread_[index(second)];
  }
  system_synchronizes_with = transitive_closure(std::move(stated));
}

void Structure::relate_scopes() {
  in_scope = relate(all, [&](EventId a) {
    EventSet row;
    for (std::size_t scope = 0; scope <= index(events[a].scope); ++scope) {
      row |= same_instance[scope][a] & scope_at_least_[scope];
    }
    return row;
  });
  if (!rules.equal_scopes) return;
  // OpenCL bounds every scope on local memory by the work-group. It has no queue families, so that
  // level is either the device or stands for one of several.
  const auto equal_up_to = [&](Scope widest) {
    return relate(all, [&](EventId a) {
      const std::size_t own = index(std::min(events[a].scope, widest));
      return scope_at_least_[own] - (own == index(widest) ? EventSet{} : scope_at_least_[own + 1]);
    });
  };
  locally_in_scope = in_scope & equal_up_to(Scope::workgroup);
  in_scope = in_scope & equal_up_to(rules.has_devices ? Scope::device : Scope::queue_family);
}

// "Reference", "Atomic Operation" and the first half of "Data Race".
void Structure::relate_accesses() {
  same_reference = relate(accesses, [&](EventId a) {
    EventSet row;
    for (const EventId b : same_location(a)) {
      if (events[b].reference == events[a].reference) row.insert(b);
    }
    return row;
  });
  mutually_ordered = relate(atomics, [&](EventId a) {
    const bool is_local = rules.equal_scopes && events[a].storage == StorageClass::workgroup;
    return (same_reference[a] & atomics & (is_local ? locally_in_scope : in_scope)[a]) - a;
  });
  conflicts = relate(accesses, [&](EventId a) {
    return (same_location(a) & (writes.contains(a) ? accesses : writes)) - mutually_ordered[a] - a;
  });
}

// "Memory Semantics" and "Availability and Visibility Semantics". In OpenCL a sequentially
// consistent operation covers global and local memory together.
void Structure::relate_semantics() {
  const Relation names_class_of =
      relate(releases | acquires | semantics_make_visible_,
             [&](EventId a) { return accesses_in(events[a].semantics.classes); });
  const Relation class_named_by =
      relate(accesses, [&](EventId a) { return naming_class_[index(events[a].storage)]; });

  releases_through = (only(barriers & releases) >> program_order & names_class_of) | only(releases);
  acquired_by = (program_order >> only(barriers & acquires) & class_named_by) | only(acquires);

  made_available_by = relate(non_private & writes, [&](EventId write) {
    return (same_reference[write] & coherent_ & writes) |
           ((class_named_by[write] | sequential) & semantics_make_available_);
  });
  makes_visible =
      (only(coherent_ & reads) >> same_reference |
       relate(semantics_make_visible_,
              [&](EventId a) { return sequential.contains(a) ? accesses : names_class_of[a]; })) >>
      only(non_private & reads);
}

// "Synchronizes-With": a release barrier at or before a control barrier, and an acquire barrier at
// or after it in another invocation that it gathers. In OpenCL only the barrier's own fences do.
void Structure::relate_control_barriers() {
  Relation meets = relate(control_barriers, [&](EventId a) {
    EventSet row;
    for (const EventId b : control_barriers - a) {
      const Scope gathered = std::min(events[a].execution_scope, events[b].execution_scope);
      if (events[b].barrier == events[a].barrier && same_instance[index(gathered)](a, b))
        row.insert(b);
    }
    return row;
  });
  if (rules.model == MemoryModel::vulkan && !control_barriers.empty()) {
    const Relation at_or_before = program_order | only(all);
    meets = at_or_before >> meets >> at_or_before;
  }
  synchronizes_by_control_barrier =
      only(barriers & releases) >> std::move(meets) >> only(barriers & acquires) & in_scope;
}

EventSet Structure::accesses_in(StorageClasses classes) const {
  EventSet result;
  for (unsigned i = 0; i < storage_class_count; ++i) {
    if (classes.contains(static_cast<StorageClass>(i))) result |= in_class_[i];
  }
  return result;
}

EventSet Structure::with_all_semantics(StorageClasses classes) const {
  EventSet result = all;
  for (unsigned i = 0; i < storage_class_count; ++i) {
    if (classes.contains(static_cast<StorageClass>(i))) result = result & naming_class_[i];
  }
  return result;
}

}  // namespace litmus::model
