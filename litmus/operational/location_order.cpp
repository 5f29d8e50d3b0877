#include "litmus/operational/location_order.h"

#include <algorithm>

namespace litmus::operational {
namespace {

bool is_private(const Accesses& accesses) {
  return accesses.operation->sharing == Sharing::private_access;
}

bool is_relay_of(const Relay& relay, const Accesses& write) {
  return relay.write.operation == write.operation && relay.write.who.holds(write.who) &&
         relay.write.time >= write.time;
}

Accesses standing_for(const Relay& relay) {
  return {relay.write.operation, relay.write.window, {relay.by, relay.by}, relay.time};
}

}  // namespace

bool LocationOrder::is_own(const Accesses& earlier) const { return later_.who.holds(earlier.who); }

bool LocationOrder::knows(Carriers carriers, Fact fact, Invocations who, Time time) const {
  bool is_known = false;
  for_each_carrier(carriers, [&](unsigned carrier) {
    fact.carrier = carrier;
    is_known = is_known || facts_.covers({fact.key(), who, time});
  });
  return is_known;
}

// A fact about a write that reaches `own` by itself.
bool LocationOrder::knows_of_write(Carriers carriers, Fact fact, const Accesses& write,
                                   Level own) const {
  bool is_known = false;
  fact.storage = write.operation->storage;
  for_each_carrier(scopes_.has_availability_semantics() ? carriers_of(*write.operation) : 0,
                   [&](unsigned ordered_in) {
                     fact.ordered_in = static_cast<StorageClass>(ordered_in);
                     for (std::size_t from = 0; from <= index(own) && !is_known; ++from) {
                       fact.from = static_cast<Level>(from);
                       is_known = knows(carriers, fact, write.who, write.time);
                     }
                   });
  return is_known;
}

bool LocationOrder::happens_after(const Accesses& earlier) const {
  return is_own(earlier) || knows(carriers_of(*earlier.operation) & carriers_of(*later_.operation),
                                  {}, earlier.who, earlier.time);
}

bool LocationOrder::is_mutually_ordered_with(const Accesses& earlier) const {
  const model::Operation& a = *earlier.operation;
  const model::Operation& b = *later_.operation;
  return a.sharing == Sharing::atomic && b.sharing == Sharing::atomic &&
         earlier.window == later_.window &&
         scopes_.instance(later_.who.first, level_of(std::min(a.scope, b.scope)))
             .holds(earlier.who);
}

// The widest domain, up to `widest`, from which the later access can have the write. That reaches
// `own` by itself, in the instance that holds `origin`.
Level LocationOrder::reach(const Accesses& write, Level own, Invocations origin, Level widest,
                           bool to_read) const {
  const Carriers carriers = carriers_of(*later_.operation);
  const auto is_shared = [&](Level level) {
    return scopes_.instance(later_.who.first, level).holds(origin);
  };
  const auto has_fact = [&](Fact::Kind kind, Level level, std::uint64_t subject) {
    return knows_of_write(carriers, {.kind = kind, .level = level, .subject = subject}, write, own);
  };
  for (Level level = widest; level != Level::invocation; level = narrower(level)) {
    if (is_shared(level)) {
      if (own >= level && happens_after(write)) return level;
      for (Level wider = Level::queue_family; wider >= level; wider = narrower(wider)) {
        if (has_fact(Fact::Kind::available, wider, 0)) return level;
      }
    }
    if (to_read &&
        has_fact(Fact::Kind::visible, level, scopes_.instance(later_.who.first, level).first)) {
      return level;
    }
  }
  return Level::invocation;
}

Level LocationOrder::reach_by_any_relay(const Accesses& write, Level widest, bool to_read) const {
  Level best = reach(write, own_level(*write.operation), write.who, widest, to_read);
  for (const Relay& relay : relays_) {
    if (!is_relay_of(relay, write) || (relay.is_visibility && !to_read)) continue;
    const Accesses element = standing_for(relay);
    const Invocations origin = relay.is_visibility ? element.who : write.who;
    best = std::max(best, reach(element, relay.level, origin, widest, to_read));
  }
  return best;
}

bool LocationOrder::is_made_visible(const Accesses& write, Level own) const {
  return knows_of_write(1U << own_carrier, {.kind = Fact::Kind::visible}, write, own);
}

bool LocationOrder::follows(const Accesses& earlier) const {
  const bool is_same_reference = earlier.window == later_.window;
  if (is_own(earlier) && is_same_reference) return true;
  if (is_private(earlier) || is_private(later_)) return false;
  if (earlier.operation->reads() && happens_after(earlier)) return true;
  if (!earlier.operation->writes() || !is_same_reference) return false;
  if (later_.operation->writes() &&
      reach_by_any_relay(earlier, Level::queue_family, false) != Level::invocation)
    return true;
  if (!later_.operation->reads()) return false;
  return reach_by_any_relay(earlier, own_level(*later_.operation), true) != Level::invocation ||
         is_made_visible(earlier, own_level(*earlier.operation)) ||
         std::ranges::any_of(relays_, [&](const Relay& relay) {
           const Accesses element = standing_for(relay);
           return is_relay_of(relay, earlier) && ((relay.is_visibility && is_own(element)) ||
                                                  is_made_visible(element, relay.level));
         });
}

bool LocationOrder::follows_a_read_of(const Accesses& write, std::uint64_t location) const {
  const Carriers shared = is_private(later_) ? 0 : carriers_of(*later_.operation);
  return knows(shared | 1U << own_carrier, {.kind = Fact::Kind::read, .subject = location},
               write.who, write.time);
}

std::optional<Relay> LocationOrder::relay_of(const Accesses& write) const {
  const Level own = own_level(*later_.operation);
  if (own == Level::invocation || is_private(write) || write.window != later_.window) return {};
  Relay relay{write, later_.who.first, later_.time, own};
  if (later_.operation->writes()) {
    const bool extends_a_chain =
        scopes_.has_chains() &&
        reach_by_any_relay(write, narrower(own), false) != Level::invocation;
    return is_own(write) || extends_a_chain ? std::optional(relay) : std::nullopt;
  }
  const Level entry = reach_by_any_relay(write, own, true);
  if (entry == Level::invocation) return {};
  relay.level = scopes_.has_chains() ? narrower(entry) : Level::invocation;
  relay.is_visibility = true;
  return relay;
}

Race::Lack LocationOrder::lack(const Accesses& earlier) const {
  using enum Race::Lack;
  const bool are_atomic =
      earlier.operation->sharing == Sharing::atomic && later_.operation->sharing == Sharing::atomic;
  const bool is_same_reference = earlier.window == later_.window;
  if (are_atomic) return is_same_reference ? atomic_scope : one_reference;
  if (!happens_after(earlier)) {
    return knows((1U << own_carrier) - 1, {}, earlier.who, earlier.time) ? storage_class : ordering;
  }
  if (!is_same_reference && (is_own(earlier) || earlier.operation->writes())) return one_reference;
  if (is_private(earlier) || is_private(later_)) return non_private;
  return reach_by_any_relay(earlier, Level::queue_family, false) == Level::invocation ? availability
                                                                                      : visibility;
}

}  // namespace litmus::operational
