// The part of Machine that makes an access, and checks it against the earlier ones at its location.
#include <fmt/core.h>

#include <algorithm>

#include "litmus/operational/machine.h"

namespace litmus::operational {
namespace {

constexpr std::uint64_t largest_buffer = std::uint64_t{1} << 32;  // Vulkan's maxStorageBufferRange
constexpr std::uint64_t largest_growth = std::uint64_t{16} << 20;
// A stray access this close to its object is still made, so that a race through it is found.
constexpr std::uint64_t stray_reach = 1 << 16;

Scalar updated(const Step& step, const Scalar& old, const Scalar& operand) {
  Scalar value = step.function.evaluator(step.function.code, old, operand, {});
  value.unwritten = value.error == 0 ? 0 : std::max(old.unwritten, operand.unwritten);
  return value;
}

bool overwrites(const Step& step) {
  return step.kind == Step::Kind::store ||
         (step.kind == Step::Kind::update && !step.commutes && updated(step, {1}, {2}).bits == 2 &&
          updated(step, {7}, {4}).bits == 4);
}

// Splits the accesses until `is_settled` holds of each part, and gives an invocation's for which
// it does not.
template <typename Predicate>
std::optional<Accesses> find_unsettled(Accesses accesses, const Predicate& is_settled) {
  if (is_settled(accesses)) return std::nullopt;
  const auto [first, last] = accesses.who;
  if (first == last) return accesses;
  const InvocationId middle = first + (last - first) / 2;
  accesses.who = {first, middle};
  if (const auto found = find_unsettled(accesses, is_settled)) return found;
  accesses.who = {middle + 1, last};
  return find_unsettled(accesses, is_settled);
}

}  // namespace

Machine::Place Machine::locate(const Snapshot& state, const Step& step,
                               std::uint64_t address) const {
  const std::vector<Window>& windows = prepared(state).dispatch.windows;
  const std::uint64_t window =
      ((address + (std::uint64_t{1} << (window_shift - 1))) >> window_shift) - 1;
  if (window >= windows.size()) return {.is_inside = false, .exists = false};
  const auto& [object_id, start, size] = windows[window];
  const Object& object = workload_.objects[index(object_id)];
  const std::uint64_t offset = address - address_of(window);
  if (offset >= largest_buffer) return {.is_inside = false, .exists = false};
  const std::uint64_t end = start + offset + step.bytes;
  const bool is_inside =
      offset + step.bytes <= size && (object.grows || end <= object.bytes.size());
  if (is_inside && end > std::max<std::uint64_t>(object.bytes.size(), largest_growth)) {
    throw LimitExceeded(
        fmt::format("a buffer would have to grow to {} bytes, past the limit of {} MB", end,
                    largest_growth >> 20));
  }
  return {object_id,
          static_cast<std::uint32_t>(window),
          {start + offset, step.bytes},
          is_inside,
          is_inside || end <= object.bytes.size() + stray_reach};
}

std::uint64_t Machine::location_of(const Snapshot& state, const Invocation& chooser) const {
  return locate(state, prepared(state).steps[chooser.step], chooser.operands[0].bits).location();
}

const Traits& Machine::traits_of(const Snapshot& state, const Invocation& chooser) const {
  return *lessons_.find(state.dispatch, location_of(state, chooser));
}

// False if the search must choose. One that has stopped for that, and is given no choice, takes the
// last write.
bool Machine::access(Actor& actor, const Choice* choice) {
  Invocation& self = actor.self;
  const Step& step = actor.step();
  const bool may_write = step.kind != Step::Kind::load;
  const bool has_stopped = self.status == Invocation::Status::chooses;
  const Place place = locate(actor.state, step, self.operands[0].bits);
  budget_.spend(8);
  if (!place.is_inside)
    note(notes_.outcomes.stray, {{actor.site(), self.operands[0].bits, may_write}});
  if (!place.exists) {
    self.operands[0] = {};
    return true;
  }
  lessons_.fit(place.object, place.extent.offset, step.bytes);
  const Object& object = workload_.objects[index(place.object)];
  Store& store =
      (object.per_workgroup ? actor.workgroup.memory : actor.state.memory)[index(place.object)];
  if (object.grows) store.grow_to(place.extent.offset + step.bytes);
  if (may_write) {
    lessons_.note_write(place.object);
  } else if (!lessons_.must_record_read(place.object)) {
    self.operands[0] = store.value(place.extent);
    return true;
  }

  Visit visit{actor,
              place,
              store,
              lessons_.find(actor.state.dispatch, place.location()),
              {&actor.code.operation(self.step, may_write),
               place.window,
               {actor.id, actor.id},
               self.knowledge.time}};
  if (question_.reductions == Reductions::off && step.operation.sharing == Sharing::atomic) {
    visit.traits = &lessons_.contend(actor.state.dispatch, place.location(), step.bytes);
    lessons_.learn(visit.traits->needs_history);
    lessons_.learn(visit.traits->may_race);
  }
  for (std::uint32_t at = 0; at < step.bytes; at += store.granule()) {
    const Traits* part =
        at == 0 ? visit.traits : lessons_.find(actor.state.dispatch, place.location() + at);
    if (part == nullptr || !part->is_contended || part->bytes == (at == 0 ? step.bytes : 0))
      continue;
    note_doubt(Undecided::Cause::mixed_atomics, actor.site());
    throw Finished{};
  }
  if (!has_stopped && visit.is_contended() && must_choose(visit)) return false;
  perform(visit, choice);
  self.status = Invocation::Status::has_result;
  return true;
}

void Machine::perform(Visit& visit, const Choice* choice) {
  Actor& actor = visit.actor;
  Invocation& self = actor.self;
  const Step& step = actor.step();
  const Object& object = workload_.objects[index(visit.place.object)];
  const bool is_atomic = step.operation.sharing == Sharing::atomic;
  const bool reads = step.kind != Step::Kind::store;

  const Cell& head = edit_cell(visit, visit.first_cell());
  if (visit.is_contended() && !head.history) edit_history(visit);
  const Scalar latest = visit.store.value(visit.place.extent);
  const std::uint32_t last = head.history ? head.history->writes.size() - 1 : 0;
  const std::uint32_t position = choice != nullptr && !choice->is_trial ? choice->position : last;
  Scalar old = position == last ? latest : head.history->writes[position].value;
  if (choice != nullptr && choice->is_trial)
    old = head.history->overwritten[choice->position].value;
  if (reads && old.unwritten == fresh_memory) {
    old.unwritten = self.step + 1;
    notes_.unwritten_reads.try_emplace({actor.state.dispatch, self.step},
                                       Access{actor.site(), self.operands[0].bits});
  }

  bool writes = step.kind != Step::Kind::load;
  if (step.kind == Step::Kind::compare_exchange) {
    // An inexact value is still equal to itself, as when a loop adds to a float.
    const Scalar& expected = self.operands[2];
    if (old.unwritten != 0 || expected.unwritten != 0 ||
        (old.error == 0) != (expected.error == 0)) {
      require_exact(actor, old);
      require_exact(actor, expected);
    }
    writes = old.bits == expected.bits;
    visit.access.operation = &actor.code.operation(self.step, writes);
  }
  const Scalar value =
      step.kind == Step::Kind::update ? updated(step, old, self.operands[1]) : self.operands[1];
  if (writes && !object.per_workgroup) note_unwritten_use(actor.site(), value);

  if (writes && visit.is_contended() && tracks_causes(actor.state))
    check_causes(visit, *head.history);
  if (reads && head.history && !is_trial_) read_from(visit, *head.history, position);

  // Unordered writes whose results nobody uses commute, if they are alike or change nothing.
  const bool is_tally = is_atomic && writes && !actor.code.liveness.is_result_used(self.step) &&
                        (step.commutes || (overwrites(step) && value == latest));
  for (std::uint32_t i = 0; i < step.bytes / visit.store.granule(); ++i) {
    check_against_records(visit, edit_cell(visit, visit.first_cell() + i), is_tally);
  }
  record(visit);
  if (writes) {
    if (is_atomic || head.history) write_after(visit, position, value, is_tally);
    if (position == last) set_value(visit, value);
    if (!visit.is_contended()) {
      const auto weight = [&](const Scalar& held) {
        return mix(mix(visit.place.location(), held.bits), doubts_of(held));
      };
      self.effect += weight(value) - weight(latest);
    } else if (!reads || value != old) {
      ++self.effect;
      ++actor.state.progress;
    }
  }
  self.operands[0] = old;
}

Cell& Machine::edit_cell(Visit& visit, std::uint32_t cell) {
  std::int64_t bytes = 0;
  Cell& own = visit.store.edit(cell, bytes);
  if (bytes != 0) {
    const bool is_local = workload_.objects[index(visit.place.object)].per_workgroup;
    budget_.spend(bytes / 12);
    account(visit.actor.state, is_local ? &visit.actor.workgroup : nullptr, bytes);
  }
  return own;
}

void Machine::set_value(Visit& visit, const Scalar& value) {
  const std::uint32_t granule = visit.store.granule();
  const Snapshot& state = visit.actor.state;
  const ObjectId object = visit.place.object;
  for (std::uint8_t part = 0; part < visit.place.extent.bytes / granule; ++part) {
    Scalar piece = value;
    piece.bits = value.bits >> 8 * granule * part & ((std::uint64_t{1} << 8 * granule) - 1);
    const std::uint32_t cell = visit.first_cell() + part;
    const Contents::Cell held{piece, visit.place.extent.bytes, part};
    edit_cell(visit, cell).held = held;
    if (state.choices != 0 && !lessons_.is_revisited(object, cell) &&
        !workload_.objects[index(object)].per_workgroup) {
      budget_.spend(20);
      endings_.add_last_write(state.dispatch, object, cell, held);
    }
  }
}

void Machine::record(Visit& visit) {
  Actor& actor = visit.actor;
  Invocation& self = actor.self;
  const model::Operation& operation = *visit.access.operation;
  const ObjectId object = visit.place.object;
  const bool is_local = workload_.objects[index(object)].per_workgroup;
  self.knowledge.unreleased = (1U << own_carrier) - 1;
  bool is_needed = true;
  if (visit.is_contended()) {
    if (operation.sharing != Sharing::atomic ||
        level_of(operation.scope) < (is_local ? Level::workgroup : Level::queue_family) ||
        actor.code.is_aliased[visit.place.window]) {
      lessons_.learn(visit.traits->may_race);
    }
    is_needed = visit.traits->may_race || (operation.reads() && tracks_causes(actor.state));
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

void Machine::check_against_records(Visit& visit, const Cell& cell, bool is_tally) {
  Actor& actor = visit.actor;
  const Step& step = actor.step();
  const bool writes = visit.access.operation->writes();
  const LocationOrder order(actor.code.synchronization, actor.self.knowledge, visit.access,
                            cell.history ? cell.history->relays : std::span<const Relay>{});
  budget_.spend(10 + cell.records.size());
  std::vector<Relay> relays;
  for (const auto& [key, who, time] : cell.records) {
    const Record record = Record::of(key);
    if (!record.writes && !writes) continue;
    const Step& its_step = actor.code.steps[record.step];
    const Accesses earlier{&actor.code.operation(record.step, record.writes), record.window, who,
                           time};
    const bool commutes = is_tally && record.writes &&
                          !actor.code.liveness.is_result_used(record.step) &&
                          its_step.bytes == step.bytes &&
                          (step.commutes ? its_step.commutes && its_step.function == step.function
                                         : overwrites(its_step));
    const bool is_scheduled = visit.is_contended() || commutes;
    const std::optional<Accesses> unordered = find_unsettled(earlier, [&](const Accesses& some) {
      budget_.spend(6);
      return (is_scheduled && order.is_mutually_ordered_with(some)) || order.follows(some);
    });
    if (unordered && order.is_mutually_ordered_with(*unordered)) {
      lessons_.contend(actor.state.dispatch, visit.place.location(), step.bytes);
    } else if (unordered) {
      report_race(visit, order, *unordered, cell);
    }
    if (visit.traits == nullptr || !visit.traits->needs_relays || !record.writes) continue;
    for (InvocationId each = who.first; each <= who.last; ++each) {
      budget_.spend(20);
      if (auto relay = order.relay_of({earlier.operation, earlier.window, {each, each}, time}))
        relays.push_back(*relay);
    }
  }
  if (visit.traits == nullptr || !visit.traits->needs_relays ||
      &cell != visit.store.find(visit.first_cell()))
    return;
  std::vector<Relay>& kept = edit_history(visit).relays;
  std::erase_if(kept, [&](const Relay& relay) {
    return writes && relay.write.operation == visit.access.operation &&
           relay.write.who.first == actor.id;
  });
  kept.insert(kept.end(), relays.begin(), relays.end());
  budget_.spend(10 * kept.size());
  if (!relays.empty()) actor.self.knowledge.has_told_of_itself = true;
}

}  // namespace litmus::operational
