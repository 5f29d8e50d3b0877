// "Location-Ordered" and "Atomic Operation", between an access and earlier ones at its location.
#pragma once

#include "litmus/operational/explore.h"
#include "litmus/operational/knowledge.h"

namespace litmus::operational {

// One step's accesses to a location, by some invocations, each at or before a time.
struct Accesses {
  const model::Operation* operation = nullptr;
  std::uint32_t window = 0;
  Invocations who;
  Time time = 0;
};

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

// A coherent access that has taken an earlier write further, as an element of a chain does.
struct Relay {
  Accesses write;
  InvocationId by = 0;
  Time time = 0;
  Level level{};
  bool is_visibility = false;
};

// The domain that an access reaches by itself.
inline Level own_level(const model::Operation& access) {
  return access.sharing >= Sharing::coherent ? level_of(access.domain) : Level::invocation;
}

// Each answer about earlier accesses is true only if one rule covers them all, so it is exact for
// those of one invocation.
class LocationOrder {
 public:
  LocationOrder(const Synchronization& scopes, const Knowledge& knowledge, const Accesses& later,
                std::span<const Relay> relays)
      : scopes_(scopes), facts_(knowledge.facts), later_(later), relays_(relays) {}

  bool is_mutually_ordered_with(const Accesses& earlier) const;
  bool follows(const Accesses& earlier) const;
  bool follows_a_read_of(const Accesses& write, std::uint64_t location) const;

  // For an earlier access of one invocation.
  std::optional<Relay> relay_of(const Accesses& write) const;
  Race::Lack lack(const Accesses& earlier) const;

 private:
  bool is_own(const Accesses& earlier) const;
  bool knows(Carriers carriers, Fact fact, Invocations who, Time time) const;
  bool knows_of_write(Carriers carriers, Fact fact, const Accesses& write, Level own) const;
  bool happens_after(const Accesses& earlier) const;
  Level reach(const Accesses& write, Level own, Invocations origin, Level widest,
              bool to_read) const;
  Level reach_by_any_relay(const Accesses& write, Level widest, bool to_read) const;
  bool is_made_visible(const Accesses& write, Level own) const;

  const Synchronization& scopes_;
  const Clocks& facts_;
  Accesses later_;
  std::span<const Relay> relays_;
};

}  // namespace litmus::operational
