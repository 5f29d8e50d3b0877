// The part of Machine that looks out for load buffering, in which a read takes a write that comes
// of that very read. Such an execution needs another, which is found here, in which the read leads
// to the write and is not ordered before it.
#include <algorithm>

#include "litmus/operational/machine.h"

namespace litmus::operational {
namespace {

// The key of some reads among an invocation's causes.
struct Cause {
  // They led to a write at their own location that it knows of, and were looked at then.
  bool is_settled = false;
  std::uint32_t location = 0;  // Traits::number
  StepId step = 0;

  std::uint64_t key() const {
    return std::uint64_t{is_settled} << 63 | std::uint64_t{location} << 32 | step;
  }
  static Cause of(std::uint64_t key) {
    return {key >> 63 != 0, static_cast<std::uint32_t>(key << 1 >> 33), static_cast<StepId>(key)};
  }
};

void add_unsettled(Clocks& causes, const Clocks& more) {
  for (const Clocks::Run& run : more) {
    if (!Cause::of(run.key).is_settled) causes.add(run);
  }
}

void settle_causes(Clocks& causes, const Clocks& of_write, std::uint32_t location) {
  for (const auto& [key, who, time] : of_write) {
    const Cause cause = Cause::of(key);
    if (cause.location == location)
      causes.add({Cause{true, location, cause.step}.key(), who, time});
  }
}

}  // namespace

// With one location and no meetings, coherence already rules out every cycle.
bool Machine::tracks_causes(const Snapshot& state) const {
  return lessons_.contended_count(state.dispatch) > (prepared(state).has_gatherings ? 0 : 1);
}

void Machine::inherit_causes(Visit& visit, const Write& source) {
  Clocks& causes = visit.actor.self.causes;
  budget_.spend(8 + 12 * source.causes.size());
  causes.join(source.causes);
  settle_causes(causes, source.causes, visit.traits->number);
  if (visit.access.operation->sharing != Sharing::atomic) return;
  causes.add({Cause{false, visit.traits->number, visit.actor.self.step}.key(), visit.access.who,
              visit.access.time});
}

Clocks Machine::pass_on_causes(Visit& visit) {
  Clocks& causes = visit.actor.self.causes;
  budget_.spend(8 + 12 * causes.size());
  Clocks passed;
  add_unsettled(passed, causes);
  settle_causes(causes, passed, visit.traits->number);
  return passed;
}

void Machine::share_causes(std::span<Invocation* const> members) {
  Clocks causes;
  for (const Invocation* member : members) add_unsettled(causes, member->causes);
  for (Invocation* member : members) member->causes.join(causes);
  budget_.spend(members.size() * (4 + 8 * causes.size()));
}

void Machine::check_causes(Visit& visit, const History& history) {
  Actor& actor = visit.actor;
  const Clocks& causes = actor.self.causes;
  const std::uint64_t location = visit.place.location();
  const LocationOrder order(actor.code.synchronization, actor.self.knowledge, visit.access,
                            history.relays);
  const Write& known = history.writes[oldest_allowed(history, order, location)];
  const bool is_known = knows_of(known, order, location) && !known.promise;
  for (const auto& [key, who, time] : causes) {
    const Cause cause = Cause::of(key);
    if (cause.is_settled || cause.location != visit.traits->number) continue;
    const std::uint64_t settled = Cause{true, cause.location, cause.step}.key();
    const Accesses reads{&actor.code.weakest_operation(cause.step), visit.place.window, who, time};
    // It goes on to each invocation that is not ruled out.
    find_unsettled(reads, [&](const Accesses& some) {
      budget_.spend(10);
      const bool is_settled = causes.covers({settled, some.who, some.time}) ||
                              (is_known && known.causes.covers({key, some.who, some.time}));
      const auto is_for_them = [&](const Traits::Promise& promise) {
        return some.who.holds({promise.reader, promise.reader});
      };
      if (order.follows(some) ||
          (is_settled && std::ranges::none_of(visit.traits->promises, is_for_them)))
        return true;
      if (some.who.first == some.who.last) learn_promise(visit, some.who.first);
      return some.who.first == some.who.last;
    });
  }
}

}  // namespace litmus::operational
