// The part of Synchronization for the MakeAvailable and MakeVisible semantics, with their chains.
#include <algorithm>

#include "litmus/operational/knowledge.h"

namespace litmus::operational {
namespace {

void note_within(Clocks& facts, Carriers carriers, Arrival arrival, Invocations instance) {
  const Invocations who{std::max(arrival.who.first, instance.first),
                        std::min(arrival.who.last, instance.last)};
  if (who.first > who.last) return;
  for_each_carrier(carriers, [&](unsigned carrier) {
    arrival.fact.carrier = carrier;
    facts.add({arrival.fact.key(), who, arrival.time});
  });
}

}  // namespace

// Those to the classes that it names. A write that happens-before has reached its own domain.
std::vector<Arrival> Synchronization::arrivals_known_to(const Party& party) const {
  const Carriers carriers = carriers_of(*party.operation);
  const StorageClasses named = party.operation->semantics.classes;
  std::vector<Arrival> arrivals;
  for (const Clocks::Run& run : party.knowledge->facts) {
    const Fact fact = Fact::of(run.key);
    if ((carriers >> fact.carrier & 1) == 0 || fact.kind == Fact::Kind::read) continue;
    if (fact.kind != Fact::Kind::happened) {
      if (named.contains(fact.storage)) arrivals.push_back({fact, run.who, run.time});
      continue;
    }
    for_each_carrier(named.bits(), [&](unsigned storage) {
      if ((write_carriers_[storage] >> fact.carrier & 1) == 0) return;
      for (Level own = Level::queue_family; own != Level::invocation; own = narrower(own)) {
        if (!is_used(own)) continue;
        arrivals.push_back({{0, Fact::Kind::available, static_cast<StorageClass>(storage), own, own,
                             0, static_cast<StorageClass>(fact.carrier)},
                            run.who,
                            run.time});
      }
    });
  }
  return arrivals;
}

void Synchronization::make_available(const Party& party) const {
  const Level domain = level_of(party.operation->domain);
  const Carriers carriers = carriers_of(*party.operation);
  Knowledge& own = *party.knowledge;
  if (chains_) {
    for (Arrival arrival : arrivals_known_to(party)) {
      const Level link = std::min(std::exchange(arrival.fact.level, domain), narrower(domain));
      if (arrival.fact.kind != Fact::Kind::available || link == Level::invocation) continue;
      note_within(own.facts, carriers, arrival, instance(party.id, link));
    }
  }
  const Invocations itself = party.who();
  for_each_carrier(party.operation->semantics.classes.bits(), [&](unsigned storage) {
    const auto its_class = static_cast<StorageClass>(storage);
    const Fact fact{0, Fact::Kind::available, its_class, Level::invocation, domain, 0, its_class};
    note_within(own.facts, carriers, {fact, itself, own.time}, itself);
  });
}

void Synchronization::make_visible(const Party& party) const {
  const Level domain = level_of(party.operation->domain);
  const Carriers carriers = carriers_of(*party.operation);
  for (Arrival arrival : arrivals_known_to(party)) {
    Fact& fact = arrival.fact;
    const Level entry = std::min(fact.level, domain);
    Invocations writers = instance(party.id, entry);
    if (fact.kind == Fact::Kind::visible) {
      if (fact.level > domain || fact.subject != writers.first) continue;
      writers = arrival.who;
    }
    fact = {0, Fact::Kind::visible, fact.storage, fact.from, Level::invocation, 0, fact.ordered_in};
    note_within(party.knowledge->facts, 1U << own_carrier, arrival, writers);
    for (fact.level = narrower(entry); chains_ && fact.level != Level::invocation;
         fact.level = narrower(fact.level)) {
      fact.subject = instance(party.id, fact.level).first;
      if (is_used(fact.level)) note_within(party.knowledge->facts, carriers, arrival, writers);
    }
  }
}

}  // namespace litmus::operational
