#include "litmus/model/structure.h"

#include <algorithm>

namespace litmus::model {
namespace {

// Gives an atomic one half of the semantics of a barrier beside it.
void adopt(Event& atomic, const Event& barrier, Order half) {
  const Semantics& offered = barrier.semantics;
  const bool has_half = half == Order::release ? offered.releases() : offered.acquires();
  if (!has_half || barrier.scope < atomic.scope || !offered.classes.contains(atomic.storage))
    return;
  Semantics& own = atomic.semantics;
  own.classes = own.classes | offered.classes;
  if (own.order == Order::relaxed) own.order = half;
  if (own.order != half && own.order != Order::sequential) own.order = Order::acquire_release;
}

}  // namespace

void Structure::rebuild(const Program& program, std::span<const Event> new_events) {
  rules = program.rules;
  events.assign(new_events.begin(), new_events.end());
  borrowing_ = {};
  if (rules.split_atomics) rejoin_split_atomics();
  classify(program);
  group_threads(program);
  relate_accesses();
  relate_availability();
  relate_control_barriers();
  relate_system(program);
}

void Structure::rejoin_split_atomics() {
  for (EventId id = 0; id < size(); ++id) {
    Event& atomic = events[id];
    if (!atomic.accesses_memory() || atomic.sharing != Sharing::atomic) continue;
    if (atomic.semantics.classes.empty()) borrowing_.insert(id);
    const auto scan = [&](int direction, Order half) {
      for (EventId other = id + direction; other < size(); other += direction) {
        if (events[other].thread != atomic.thread) continue;
        if (!events[other].is_barrier()) return;
        adopt(atomic, events[other], half);
      }
    };
    if (atomic.writes()) scan(-1, Order::release);
    if (atomic.reads()) scan(1, Order::acquire);
  }
}

void Structure::classify(const Program& program) {
  all = EventSet::below(size());
  const auto where = [&](auto has_property) {
    EventSet set;
    for (EventId id = 0; id < size(); ++id) {
      if (has_property(events[id])) set.insert(id);
    }
    return set;
  };
  const auto with_opcode = [&](Opcode opcode) {
    return where([&](const Event& e) { return e.opcode == opcode; });
  };
  reads = where([](const Event& e) { return e.reads(); });
  writes = where([](const Event& e) { return e.writes(); });
  accesses = reads | writes;
  atomics = accesses & where([](const Event& e) { return e.sharing == Sharing::atomic; });
  non_private = accesses & where([](const Event& e) { return e.sharing >= Sharing::non_private; });
  control_barriers = with_opcode(Opcode::control_barrier);
  barriers = control_barriers | with_opcode(Opcode::memory_barrier);
  available_to_device = with_opcode(Opcode::available_to_device);
  visible_from_device = with_opcode(Opcode::visible_from_device);
  releases = (writes | barriers) & where([](const Event& e) { return e.semantics.releases(); });
  acquires = (reads | barriers) & where([](const Event& e) { return e.semantics.acquires(); });
  sequential = where([](const Event& e) { return e.semantics.order == Order::sequential; });
  makes_available_ = releases & where([](const Event& e) { return e.semantics.make_available; });
  makes_visible_ = acquires & where([](const Event& e) { return e.semantics.make_visible; });
  for (const Scope scope : all_scopes) {
    scope_at_least[index(scope)] = where([&](const Event& e) { return e.scope >= scope; });
  }

  named_classes = {};
  if (!sequential.empty()) named_classes = {StorageClass::buffer, StorageClass::workgroup};
  for (const Event& event : events) named_classes = named_classes | event.semantics.classes;
  for (unsigned i = 0; i < storage_class_count; ++i) {
    const auto storage = static_cast<StorageClass>(i);
    in_class_[i] = accesses & where([&](const Event& e) { return e.storage == storage; });
    naming_class_[i] = where([&](const Event& e) { return e.semantics.classes.contains(storage); });
  }
  at_location_.assign(program.memory.size(), {});
  for (const EventId id : accesses) at_location_[index(events[id].location)].insert(id);
}

void Structure::group_threads(const Program& program) {
  const std::vector<Agent>& agents = program.agents;
  of_thread_.assign(agents.size(), {});
  for (const EventId id : all) of_thread_[index(events[id].thread)].insert(id);

  instances_.assign(agents.size(), {});
  for (std::size_t a = 0; a < agents.size(); ++a) {
    for (std::size_t b = 0; b < agents.size(); ++b) {
      for (const Scope scope : all_scopes) {
        if (!share_instance(agents[a].placement, agents[b].placement, scope)) continue;
        instances_[a][index(scope)] |= of_thread_[b];
      }
    }
  }

  program_order.clear(size());
  in_scope.clear(size());
  for (const EventId id : all) {
    program_order[id] = after(id);
    for (const Scope scope : all_scopes) {
      if (scope > events[id].scope) break;
      in_scope[id] |= same_instance(id, scope) & scope_at_least[index(scope)];
    }
  }
}

void Structure::relate_accesses() {
  for (Relation* relation : {&same_reference, &mutually_ordered, &conflicts, &synchronizers}) {
    relation->clear(size());
  }
  same_location_pairs = 0;
  for (const EventId id : accesses) {
    for (const EventId other : same_location(id)) {
      ++same_location_pairs;
      if (events[other].reference == events[id].reference) same_reference[id].insert(other);
    }
    if (atomics.contains(id)) {
      mutually_ordered[id] =
          (same_reference[id] & atomics & inclusive_with(id, events[id].storage)) - id;
      const EventSet fences = barriers & naming_class_[index(events[id].storage)];
      synchronizers[id] = ((releases | acquires) & EventSet::only(id)) |
                          (fences & releases & before(id)) | (fences & acquires & after(id));
    }
    const EventSet& opposed = writes.contains(id) ? accesses : writes;
    conflicts[id] = (same_location(id) & opposed) - mutually_ordered[id] - id;
  }
}

void Structure::relate_availability() {
  made_available_by.clear(size());
  made_visible_by.clear(size());
  EventSet per_instruction;
  for (const EventId id : accesses) {
    if (events[id].sharing >= Sharing::coherent) per_instruction.insert(id);
  }
  for (const EventId id : non_private) {
    made_available_by[id] = per_instruction & writes & same_reference[id];
    made_visible_by[id] = per_instruction & reads & same_reference[id];
    if (events[id].sharing < rules.reached_by_semantics) continue;
    const EventSet naming_its_class = naming_class_[index(events[id].storage)] | sequential;
    made_available_by[id] |= makes_available_ & naming_its_class;
    made_visible_by[id] |= makes_visible_ & naming_its_class;
  }
}

// "Synchronizes-With": a release barrier at or before a control barrier, and an acquire barrier at
// or after it in another invocation that it gathers. In OpenCL only the barrier's own fences do.
void Structure::relate_control_barriers() {
  synchronizes_by_control_barrier.clear(size());
  const EventSet fences = rules.model == MemoryModel::vulkan ? barriers : EventSet{};
  for (const EventId own : control_barriers) {
    EventSet acquiring;
    for (const EventId other : control_barriers - own) {
      const Scope gathered = std::min(events[own].execution_scope, events[other].execution_scope);
      if (events[other].barrier != events[own].barrier) continue;
      if (!same_instance(own, gathered).contains(other)) continue;
      acquiring |= (EventSet::only(other) | (after(other) & fences)) & acquires;
    }
    for (const EventId release : (EventSet::only(own) | (before(own) & fences)) & releases) {
      synchronizes_by_control_barrier[release] |= acquiring & in_scope[release];
    }
  }
}

void Structure::relate_system(const Program& program) {
  has_system_synchronization = !program.system_synchronizes_with.empty();
  system_synchronizes_with.clear(size());
  for (const auto& [first, second] : program.system_synchronizes_with) {
    for (const EventId id : of_thread_[index(first)]) {
      system_synchronizes_with[id] |= of_thread_[index(second)];
    }
  }
  if (has_system_synchronization) system_synchronizes_with.close(all);
}

// OpenCL bounds every scope on local memory by the work-group, and has no queue families.
EventSet Structure::inclusive_with(EventId id, StorageClass through) const {
  if (!rules.equal_scopes) return in_scope[id];
  const Scope widest = through == StorageClass::workgroup ? Scope::workgroup : Scope::queue_family;
  const Scope own = std::min(events[id].scope, widest);
  const EventSet wider = own == widest ? EventSet{} : scope_at_least[index(own) + 1];
  return in_scope[id] & (scope_at_least[index(own)] - wider);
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
