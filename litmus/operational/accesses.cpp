// The part of Machine that makes an access.
#include <fmt/core.h>

#include <algorithm>

#include "litmus/operational/machine.h"

namespace litmus::operational {
namespace {

constexpr std::uint64_t largest_buffer = std::uint64_t{1} << 32;  // Vulkan's maxStorageBufferRange
constexpr std::uint64_t largest_growth = std::uint64_t{16} << 20;
// A stray access this close to its object is still made, so that a race through it is found.
constexpr std::uint64_t stray_reach = 1 << 16;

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

Traits& Machine::traits_of(const Snapshot& state, const Invocation& chooser) const {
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
    notes_.doubt.emplace(Undecided::Cause::mixed_atomics, actor.site());
    throw Finished{};
  }
  if (choice != nullptr && choice->kind == Choice::Kind::promise) {
    promise(visit, *choice);
    return false;
  }
  const bool waits = !has_stopped && visit.is_contended() && must_choose(visit);
  if (!waits) perform(visit, choice);
  for (std::uint32_t at = 0; touches_ != nullptr && !has_stopped && at < step.bytes;
       at += store.granule()) {
    const bool is_plain =
        step.operation.sharing != Sharing::atomic && !visit.is_contended() && !object.per_workgroup;
    const bool is_alone =
        !lessons_.is_revisited(place.object, (place.extent.offset + at) / store.granule());
    touches_->push_back(
        {actor.id, place.location() + at, may_write, is_plain && (!may_write || is_alone)});
  }
  if (waits) return false;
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

  const bool is_trial = choice != nullptr && choice->kind == Choice::Kind::trial;
  const Cell& head = edit_cell(visit, visit.first_cell());
  if (visit.is_contended() && !head.history) edit_history(visit);
  const Scalar latest = visit.store.value(visit.place.extent);
  const std::uint32_t last = head.history ? head.history->writes.size() - 1 : 0;
  const std::uint32_t position = choice != nullptr && !is_trial ? choice->position : last;
  Scalar old = position == last ? latest : head.history->writes[position].value;
  if (is_trial) old = head.history->overwritten[choice->position].value;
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
  const bool is_poll = visit.is_contended() && is_made_a_load(step, self);
  writes = writes && !is_poll;
  const Scalar value =
      step.kind == Step::Kind::update ? step.apply(old, self.operands[1]) : self.operands[1];
  if (writes && !object.per_workgroup) note_unwritten_use(actor.site(), value);

  // Unordered writes whose results nobody uses commute, if they are alike or change nothing.
  const bool is_tally = is_atomic && writes && !actor.code.liveness.is_result_used(self.step) &&
                        (step.commutes || (step.overwrites() && value == latest));
  if (is_atomic && !visit.is_contended()) look_for_contention(visit, head, is_tally);
  if (step.kind != Step::Kind::load && !is_poll && visit.is_contended() &&
      tracks_causes(actor.state))
    check_causes(visit, *head.history);
  if (reads && head.history && !is_trial_) read_from(visit, *head.history, position, writes);
  for (std::uint32_t i = 0; i < step.bytes / visit.store.granule(); ++i) {
    look_for_races(visit, edit_cell(visit, visit.first_cell() + i));
  }
  if (visit.traits != nullptr && visit.traits->needs_relays) note_relays(visit, head);
  record(visit);
  if (writes) {
    if (choice != nullptr && choice->kind == Choice::Kind::fulfilment) {
      fulfil(visit, position + 1);
    } else if (is_atomic || head.history) {
      write_after(visit, position, value, is_tally);
    }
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
  // Each attempt has a time of its own, by which the scheduler knows the last.
  if (!writes && step.kind == Step::Kind::compare_exchange && visit.is_contended())
    ++self.knowledge.time;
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

}  // namespace litmus::operational
