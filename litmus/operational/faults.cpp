// The part of Machine that notes what it finds.
#include <algorithm>

#include "litmus/operational/machine.h"

namespace litmus::operational {

// What is found in a trial, or before a promise has been kept, may not be in any execution.
bool Machine::is_certain() {
  has_speculative_fault_ |= is_speculative_;
  return !is_trial_ && !is_speculative_;
}

void Machine::report_race(Visit& visit, const LocationOrder& order, const Accesses& earlier,
                          const Cell& cell) {
  if (is_trial_) return;
  Actor& actor = visit.actor;
  const std::uint32_t dispatch = actor.state.dispatch;
  const model::Operation& later = *visit.access.operation;

  // A coherent access between the two may have been an element of a chain.
  const Level weaker = std::min(own_level(*earlier.operation), own_level(later));
  const auto reaches_further = [&](const Clocks::Run& run) {
    return own_level(actor.code.operation(Record::of(run.key).step, false)) > weaker;
  };
  if (earlier.operation->writes() &&
      std::min(earlier.operation->sharing, later.sharing) != Sharing::private_access &&
      std::ranges::any_of(cell.records, reaches_further)) {
    if (bool& needs_relays = lessons_.traits(dispatch, visit.place.location()).needs_relays;
        !needs_relays) {
      lessons_.learn(needs_relays);
      throw Lessons::Restart{};
    }
  }

  const std::vector<Window>& windows = actor.code.dispatch.windows;
  const auto address_in = [&](std::uint32_t window) {
    return address_of(window) + visit.place.extent.offset - windows[window].offset;
  };
  const auto step = static_cast<StepId>((earlier.operation - actor.code.operations.data()) / 2);
  const Race race{{{dispatch, earlier.who.first, step},
                   address_in(earlier.window),
                   earlier.operation->writes()},
                  {actor.site(), address_in(visit.place.window), later.writes()},
                  order.lack(earlier)};
  if (question_.filter || is_speculative_) {
    if (!actor.state.race) actor.state.race = race;
  } else {
    note(notes_.outcomes.race, race);
    notes_.outcomes.unwritten.reset();  // the write may just have lost the race
    if (!question_.looks_past_races) throw Finished{};
  }
  if (!question_.filter && !question_.looks_past_races) return;
  Traits& traits = lessons_.contend(dispatch, visit.place.location(), visit.place.extent.bytes);
  for (bool* trait : {&traits.is_racy, &traits.may_race, &traits.needs_history})
    lessons_.learn(*trait);
}

void Machine::note_doubt(Undecided::Cause cause, const Site& site) {
  if (notes_.doubt || !is_certain()) return;
  notes_.doubt.emplace(cause, site);
  budget_.wind_down();
}

void Machine::heed(const Doubt& doubt, const Site& site) {
  if (doubt.kind == Doubt::Kind::mixed_scopes) note_doubt(Undecided::Cause::mixed_atomics, site);
  if (doubt.kind == Doubt::Kind::commuted_atomics)
    lessons_.contend(site.dispatch, doubt.location, doubt.bytes);
}

void Machine::require_exact(const Actor& actor, const Scalar& value) {
  if (value.unwritten != 0) {
    note_unwritten_use(actor.site(), value);
  } else if (value.error != 0) {
    note_doubt(Undecided::Cause::inexact_value, actor.site());
  }
}

void Machine::note_unwritten_use(const Site& use, const Scalar& value) {
  if (value.unwritten == 0) return;
  const auto read = notes_.unwritten_reads.find({use.dispatch, value.unwritten - 1});
  if (read != notes_.unwritten_reads.end()) note(notes_.outcomes.unwritten, {read->second, use});
}

}  // namespace litmus::operational
