// The part of Machine that records an access, and checks it against the earlier ones at its
// location.
#include <algorithm>

#include "litmus/operational/machine.h"

namespace litmus::operational {

void Machine::record(Visit& visit) {
  Actor& actor = visit.actor;
  Invocation& self = actor.self;
  const model::Operation& operation = *visit.access.operation;
  const ObjectId object = visit.place.object;
  const bool is_local = workload_.objects[index(object)].per_workgroup;
  self.knowledge.unreleased = actor.code.synchronization.released_carriers();
  bool is_needed = true;
  if (visit.is_contended()) {
    if (operation.sharing != Sharing::atomic ||
        level_of(operation.scope) < (is_local ? Level::workgroup : Level::queue_family) ||
        actor.code.is_aliased[visit.place.window]) {
      lessons_.learn(visit.traits->may_race);
    }
    is_needed = visit.traits->may_race;
  }
  const std::uint64_t key = Record{self.step, visit.place.window, operation.writes()}.key();
  for (std::uint32_t i = 0; i < visit.place.extent.bytes / visit.store.granule(); ++i) {
    const std::uint32_t at = visit.first_cell() + i;
    Cell& cell = edit_cell(visit, at);
    if (std::exchange(cell.is_touched, true)) lessons_.note_revisit(object, at);
    if (!is_needed) continue;
    const bool is_first = !cell.records.covers({key, visit.access.who, 0});
    const std::size_t size = cell.records.size();
    if (!cell.records.add({key, visit.access.who, visit.access.time})) continue;
    if (cell.records.size() != size) {
      account(
          actor.state, is_local ? &actor.workgroup : nullptr,
          (std::ssize(cell.records) - std::int64_t(size)) * std::int64_t{sizeof(Clocks::Run) + 8});
    }
    const std::uint64_t trace = mix(location_at(object, at), key);
    if (lessons_.is_revisited(object, at)) self.footprint += mix(trace, visit.access.time);
    // A lap that could race in a new way is not futile. A chosen read is checked as it is offered.
    if (is_first && self.status != Invocation::Status::chooses) self.effect += trace;
  }
}

LocationOrder Machine::order_at(const Visit& visit, const Cell& cell) {
  return {visit.actor.code.synchronization, visit.actor.self.knowledge, visit.access,
          cell.history ? cell.history->relays : std::span<const Relay>{}};
}

// It comes before the access acquires anything, since it might have read another write.
void Machine::look_for_contention(Visit& visit, const Cell& cell, bool is_tally) {
  const Prepared& code = visit.actor.code;
  const Step& step = visit.actor.step();
  const LocationOrder order = order_at(visit, cell);
  const auto cannot_matter = [&](const Clocks::Run& runs) {
    const Record record = Record::of(runs.key);
    const Step& other = code.steps[record.step];
    budget_.spend(4);
    if (other.operation.sharing != Sharing::atomic ||
        (!record.writes && !visit.access.operation->writes()))
      return true;
    const bool is_alike = step.commutes ? other.commutes && other.function == step.function &&
                                              other.word_function == step.word_function
                                        : other.overwrites();
    return is_tally && is_alike && other.bytes == step.bytes &&
           !code.liveness.is_result_used(record.step);
  };
  cell.records.for_each_unless(cannot_matter, [&](const Clocks::Run& run) {
    const Record record = Record::of(run.key);
    const Accesses earlier{&code.weakest_operation(record.step), record.window, run.who, run.time};
    const auto unordered = find_unsettled(earlier, [&](const Accesses& some) {
      budget_.spend(12);
      return order.follows(some) ||
             (some.who.first == some.who.last && !order.is_mutually_ordered_with(some));
    });
    if (unordered) lessons_.contend(visit.actor.state.dispatch, visit.place.location(), step.bytes);
  });
}

void Machine::look_for_races(Visit& visit, const Cell& cell) {
  const Prepared& code = visit.actor.code;
  const LocationOrder order = order_at(visit, cell);
  budget_.spend(10);
  const auto cannot_race = [&](const Clocks::Run& runs) {
    budget_.spend(4);
    return (!Record::of(runs.key).writes && !visit.access.operation->writes()) ||
           order.is_mutually_ordered_with(code.accesses_of(runs));
  };
  cell.records.for_each_unless(cannot_race, [&](const Clocks::Run& run) {
    const auto racing = find_unsettled(code.accesses_of(run), [&](const Accesses& some) {
      budget_.spend(12);
      return order.is_mutually_ordered_with(some) || order.follows(some);
    });
    if (racing) report_race(visit, order, *racing, cell);
  });
}

void Machine::note_relays(Visit& visit, const Cell& cell) {
  const LocationOrder order = order_at(visit, cell);
  std::vector<Relay> relays;
  for (const Clocks::Run& run : cell.records) {
    Accesses write = visit.actor.code.accesses_of(run);
    for (InvocationId each = run.who.first; write.operation->writes() && each <= run.who.last;
         ++each) {
      budget_.spend(20);
      write.who = {each, each};
      if (const std::optional<Relay> relay = order.relay_of(write)) relays.push_back(*relay);
    }
  }
  std::vector<Relay>& kept = edit_history(visit).relays;
  kept.insert(kept.end(), relays.begin(), relays.end());
  // This access takes the place of its step's last one, and nothing has relayed it yet.
  std::erase_if(kept, [&](const Relay& relay) {
    return relay.write.operation == visit.access.operation &&
           relay.write.who.first == visit.actor.id;
  });
  budget_.spend(10 * kept.size());
  if (!relays.empty()) visit.actor.self.knowledge.has_told_of_itself = true;
}

}  // namespace litmus::operational
