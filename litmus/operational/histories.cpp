// The part of Machine that keeps the writes to a location in order, and says which an access may
// read or follow.
#include <algorithm>

#include "litmus/operational/machine.h"

namespace litmus::operational {

bool Machine::is_made_a_load(const Step& step, const Invocation& self) const {
  if (polls_ == Polls::as_written) return false;
  if (step.kind == Step::Kind::compare_exchange) return self.operands[1] == self.operands[2];
  const std::uint64_t ones = ~std::uint64_t{0} >> (64 - 8 * step.bytes);
  return step.commutes &&
         std::ranges::all_of(std::array{ones, ~ones & ones, ones / 2, ones / 2 + 1},
                             [&](std::uint64_t bits) {
                               return step.apply({bits}, self.operands[1]) == Scalar{bits};
                             });
}

bool Machine::would_write(const Step& step, const Invocation& self, const Scalar& read) const {
  if (step.kind == Step::Kind::load || is_made_a_load(step, self)) return false;
  return step.kind != Step::Kind::compare_exchange || read.bits == self.operands[2].bits;
}

bool Machine::would_change(const Step& step, const Invocation& self, const Scalar& read) const {
  if (!would_write(step, self, read)) return false;
  if (step.kind == Step::Kind::update) return step.apply(read, self.operands[1]) != read;
  return step.kind == Step::Kind::store || self.operands[1] != read;
}

bool Machine::carries_messages(const Snapshot& state, std::uint64_t location) const {
  const Store& store = state.memory[location >> 32];
  const Cell* cell = store.find(static_cast<std::uint32_t>(location) / store.granule());
  return cell != nullptr && cell->history && !cell->history->writes.back().message.empty();
}

History& Machine::edit_history(Visit& visit) {
  Shared<History>& shared = edit_cell(visit, visit.first_cell()).history;
  if (!shared.is_own()) {
    const std::size_t bytes = shared ? shared->bytes() : sizeof(History) + sizeof(Write);
    budget_.spend(10 + bytes / 10);
    const bool is_local = workload_.objects[index(visit.place.object)].per_workgroup;
    account(visit.actor.state, is_local ? &visit.actor.workgroup : nullptr, bytes);
  }
  History& history = shared.edit();
  if (history.writes.empty()) history.writes.push_back({visit.store.value(visit.place.extent)});
  return history;
}

// "Acyclicity": nothing can read or follow a write older than one that it knows of.
std::uint32_t Machine::oldest_allowed(const History& history, const LocationOrder& order,
                                      std::uint64_t location) const {
  std::uint32_t position = history.writes.size() - 1;
  while (position > 0 && !knows_of(history.writes[position], order, location)) --position;
  budget_.spend(10 * (history.writes.size() - position));
  return position;
}

bool Machine::may_yet_write(const Snapshot& state, const Traits::Writer& writer,
                            std::uint64_t location, const Workgroup& readers) const {
  const std::uint32_t size = readers.members.size();
  const Workgroup* workgroup = &readers;
  if (writer.invocation / size == readers.index) {
    if (writer.phase != readers.phase) return false;
  } else {
    const std::optional<std::size_t> position = state.find(writer.invocation / size);
    if (workload_.objects[location >> 32].per_workgroup) return false;
    if (!position) return writer.invocation / size >= state.workgroups_begun;
    workgroup = &*state.workgroups[*position];
  }
  const Shared<Invocation>& member = workgroup->members[writer.invocation % size];
  if (!member || writer.phase < workgroup->phase || writer.time < member->knowledge.time)
    return false;
  return writer.time > member->knowledge.time || !must_fail(state, *workgroup, *member, location);
}

// Whether it waits at a compare-exchange there that no write made so far would satisfy.
bool Machine::must_fail(const Snapshot& state, const Workgroup& workgroup,
                        const Invocation& invocation, std::uint64_t location) const {
  const Step& step = prepared(state).steps[invocation.step];
  if (invocation.status != Invocation::Status::chooses || step.kind != Step::Kind::compare_exchange)
    return false;
  const Place place = locate(state, step, invocation.operands[0].bits);
  const Store& store = store_of(state, workgroup, place.object);
  const Cell* cell = store.find(place.extent.offset / store.granule());
  if (place.location() != location || cell == nullptr || !cell->history) return false;
  const auto satisfies = [&](const auto& write) {
    return !write.is_taken && write.value.bits == invocation.operands[2].bits;
  };
  budget_.spend(4 + cell->history->writes.size() + cell->history->overwritten.size());
  return std::ranges::none_of(cell->history->writes, satisfies) &&
         std::ranges::none_of(cell->history->overwritten, satisfies);
}

const Store& Machine::store_of(const Snapshot& state, const Workgroup& workgroup,
                               ObjectId object) const {
  return (workload_.objects[index(object)].per_workgroup ? workgroup.memory
                                                         : state.memory)[index(object)];
}

// Whether there is, or may yet be, more than one way to make an access to a contended location.
bool Machine::must_choose(Visit& visit) {
  Actor& actor = visit.actor;
  const Step& step = actor.step();
  Traits& traits = *visit.traits;
  const bool is_poll = is_made_a_load(step, actor.self);
  has_made_a_poll_a_load_ |= is_poll;
  if (step.kind != Step::Kind::update || is_poll) lessons_.learn(traits.is_loaded_or_stored);
  const Cell* cell = visit.store.find(visit.first_cell());
  const bool has_history = cell != nullptr && cell->history;
  if (step.operation.sharing != Sharing::atomic && !traits.is_racy) {
    // It takes the last write, which may be one that it should have come before.
    if (has_history && actor.state.promises != 0 &&
        std::ranges::any_of(cell->history->writes, &Write::is_outstanding)) {
      notes_.doubt.emplace(Undecided::Cause::load_buffering, actor.site());
    }
    return false;
  }
  if (step.kind != Step::Kind::load && !is_poll) {
    lessons_.note_writer(traits, {actor.id, actor.workgroup.phase, actor.self.knowledge.time});
  }
  if (!traits.promises.empty() && !has_history) edit_history(visit);
  if (question_.reductions == Reductions::off || !traits.promises.empty()) return true;
  const std::uint64_t location = visit.place.location();
  if (step.kind != Step::Kind::store) {
    for (const Traits::Writer& writer : traits.writers) {
      budget_.spend(2);
      if (writer.invocation != actor.id &&
          may_yet_write(actor.state, writer, location, actor.workgroup))
        return true;
    }
  }
  if (!has_history) return false;
  Accesses access = visit.access;
  if (step.kind == Step::Kind::compare_exchange)
    access.operation = &actor.code.operation(actor.self.step, false);
  const LocationOrder order(actor.code.synchronization, actor.self.knowledge, access,
                            cell->history->relays);
  return !knows_of(cell->history->writes.back(), order, location) &&
         cell->history->writes.size() + cell->history->overwritten.size() > 1;
}

void Machine::add_choices(const Snapshot& state, InvocationId id, std::vector<Choice>& choices) {
  const Prepared& code = prepared(state);
  const Workgroup& workgroup = *state.workgroups[*state.find(id / code.dispatch.workgroup_size)];
  const Invocation& self = *workgroup.members[id % code.dispatch.workgroup_size];
  const Step& step = code.steps[self.step];
  const Place place = locate(state, step, self.operands[0].bits);
  Traits& traits = *lessons_.find(state.dispatch, place.location());
  const Store& store = store_of(state, workgroup, place.object);
  const Cell* cell = store.find(place.extent.offset / store.granule());
  if (cell == nullptr || !cell->history)
    return choices.push_back({.invocation = id, .is_last_write = true});
  const History& history = *cell->history;

  const auto order_for = [&](bool writes) {
    return LocationOrder(
        code.synchronization, self.knowledge,
        {&code.operation(self.step, writes), place.window, {id, id}, self.knowledge.time},
        history.relays);
  };
  // A lap must be made in full if the access itself may race.
  const bool could_race =
      traits.may_race && std::ranges::any_of(cell->records, [&](const Clocks::Run& run) {
        const Accesses earlier = code.accesses_of(run);
        const LocationOrder order = order_for(step.kind == Step::Kind::update);
        budget_.spend(8);
        return (earlier.operation->writes() || step.kind != Step::Kind::load) &&
               !order.is_mutually_ordered_with(earlier) && !order.follows(earlier);
      });
  const auto is_worth_trying = [&](const Scalar& value, bool is_taken) {
    if (is_taken && would_write(step, self, value)) return false;
    return could_race || would_change(step, self, value) || !is_plainly_futile(state, self, value);
  };

  const bool always_writes = step.kind == Step::Kind::store || step.kind == Step::Kind::update;
  const std::array oldest{oldest_allowed(history, order_for(false), place.location()),
                          oldest_allowed(history, order_for(true), place.location())};
  for (std::uint32_t position = history.writes.size(); position-- > 0;) {
    const Write& write = history.writes[position];
    if (position >= oldest[always_writes || would_write(step, self, write.value) ? 1 : 0] &&
        is_worth_trying(write.value, write.is_taken)) {
      choices.push_back(
          {id, position, Choice::Kind::access, position + 1 == history.writes.size()});
    }
  }
  add_promise_choices(code, id, self, traits, history, oldest, choices);
  if (traits.needs_history ||
      knows_of(history.writes.back(), order_for(always_writes), place.location()))
    return;
  for (std::uint32_t position = 0; position < history.overwritten.size(); ++position) {
    const auto& [value, is_taken] = history.overwritten[position];
    if (!is_worth_trying(value, is_taken)) continue;
    if (could_race || would_change(step, self, value)) return lessons_.learn(traits.needs_history);
    choices.push_back({id, position, Choice::Kind::trial});
  }
}

void Machine::read_from(Visit& visit, const History& history, std::uint32_t position, bool writes) {
  Actor& actor = visit.actor;
  Knowledge& knowledge = actor.self.knowledge;
  const Write& source = history.writes[position];
  const model::Operation& operation = *visit.access.operation;
  const LocationOrder order(actor.code.synchronization, knowledge, visit.access, history.relays);
  const std::uint64_t location = visit.place.location();
  if (operation.sharing == Sharing::atomic) {
    const bool synchronizes =
        source.access.operation != nullptr && order.is_mutually_ordered_with(source.access);
    const Message none;
    budget_.spend(10 + 8 * knowledge.size());
    heed(actor.code.synchronization.read({actor.id, &knowledge, &operation},
                                         synchronizes ? source.message : none, source.doubt),
         actor.site());
  }
  if (!visit.is_contended()) return;
  if (tracks_causes(actor.state)) inherit_causes(visit, source);
  // It knows of no later write than this one, which so stands for all that it has read here.
  const Carriers carriers =
      operation.sharing == Sharing::private_access ? 1U << own_carrier : carriers_of(operation);
  knowledge.facts.erase_keys([&](std::uint64_t key) {
    const Fact fact = Fact::of(key);
    return fact.kind == Fact::Kind::read && fact.subject == location &&
           (carriers >> fact.carrier & 1) != 0;
  });
  if (writes || source.access.operation == nullptr) return;
  for_each_carrier(carriers, [&](unsigned carrier) {
    const Fact fact{.carrier = carrier, .kind = Fact::Kind::read, .subject = location};
    knowledge.facts.add({fact.key(), source.name().who, source.name().time});
  });
}

void Machine::write_after(Visit& visit, std::uint32_t position, const Scalar& value,
                          bool is_tally) {
  Actor& actor = visit.actor;
  Invocation& self = actor.self;
  const model::Operation& operation = *visit.access.operation;
  const std::uint64_t location = visit.place.location();
  const bool is_atomic = operation.sharing == Sharing::atomic;
  Write write{value, visit.access};
  if (is_atomic)
    write.message = actor.code.synchronization.write({actor.id, &self.knowledge, &operation});
  budget_.spend(10 + 8 * self.knowledge.size());
  const Cell& cell = edit_cell(visit, visit.first_cell());
  if (write.message.empty() && !cell.history) return;

  History& history = edit_history(visit);
  Write& before = history.writes[position];
  // "Release Sequence": only a mutually-ordered store ends one, and only such updates are in one.
  const LocationOrder order(actor.code.synchronization, self.knowledge, visit.access, {});
  const bool has_mixed_scopes =
      is_atomic && std::ranges::any_of(cell.records, [&](const Clocks::Run& run) {
        const Accesses earlier = actor.code.accesses_of(run);
        return earlier.operation->writes() && earlier.operation->sharing == Sharing::atomic &&
               !order.is_mutually_ordered_with(earlier);
      });
  const bool may_be_reordered = is_tally && !visit.is_contended();
  if (operation.reads() || !is_atomic || has_mixed_scopes || may_be_reordered) {
    budget_.spend(8 * before.message.size());
    write.doubt = before.doubt;
    if (has_mixed_scopes && !before.message.empty())
      write.doubt = {Doubt::Kind::mixed_scopes, location};
    join(write.message, before.message);
  }
  // Another may yet commute with it, and so come before it.
  if (!visit.is_contended() && is_atomic && !actor.code.liveness.is_result_used(self.step) &&
      write.doubt == Doubt{}) {
    write.doubt = {Doubt::Kind::commuted_atomics, location, visit.place.extent.bytes};
  }
  if (!visit.is_contended()) {
    history.writes = {std::move(write)};
    return;
  }

  const Traits& traits = *visit.traits;
  if (traits.is_loaded_or_stored || traits.needs_history) self.knowledge.has_told_of_itself = true;
  if (tracks_causes(actor.state)) write.causes = pass_on_causes(visit);
  // Nothing needs to know who updated a mere counter, and so a loop over one can repeat a state.
  if (traits.is_loaded_or_stored || traits.needs_history || tracks_causes(actor.state) ||
      !write.message.empty() || !actor.code.liveness.is_in_loop(self.step)) {
    self.knowledge.time = visit.access.time + 1;
  } else {
    write.access = {};
  }
  before.is_taken = operation.reads();
  if (traits.needs_history) {
    history.writes.insert(history.writes.begin() + position + 1, std::move(write));
    return;
  }
  if (const History::Overwritten past{before.value, before.is_taken}; traits.is_loaded_or_stored) {
    const auto at = std::ranges::lower_bound(history.overwritten, past);
    if (at == history.overwritten.end() || *at != past) history.overwritten.insert(at, past);
  }
  before = std::move(write);
}

}  // namespace litmus::operational
