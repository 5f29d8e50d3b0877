#include "litmus/operational/knowledge.h"

#include <algorithm>
#include <tuple>

namespace litmus::operational {
namespace {

constexpr StorageClasses any_class = StorageClasses::from_bits((1U << storage_class_count) - 1);

bool is_carried(std::uint64_t key, unsigned carriers) {
  return (carriers >> Fact::of(key).carrier & 1) != 0;
}

bool take(Clocks& facts, const Clocks& offered, unsigned carriers) {
  bool has_learned = false;
  for (const Clocks::Run& run : offered) {
    if (is_carried(run.key, carriers)) has_learned |= facts.add(run);
  }
  return has_learned;
}

Clocks& facts_for(Message& message, Level level, InvocationId instance) {
  const auto address = [](const Parcel& parcel) {
    return std::pair(parcel.level, parcel.instance);
  };
  auto at = std::ranges::lower_bound(message, std::pair(level, instance), {}, address);
  if (at == message.end() || address(*at) != std::pair(level, instance)) {
    at = message.insert(at, {level, instance});
  }
  return at->facts;
}

}  // namespace

void join(Message& message, const Message& more) {
  for (const auto& [level, instance, facts] : more) facts_for(message, level, instance).join(facts);
}

std::size_t Knowledge::size() const {
  std::size_t runs = facts.size();
  for (const Released& each : released) runs += each.facts.size() + 2;
  for (const Received& each : received) runs += each.facts.size() + 2;
  return runs;
}

Digest& operator<<(Digest& digest, const Message& message) {
  for (const auto& [level, instance, facts] : message) digest << index(level) << instance << facts;
  return digest << message.size();
}

Digest& operator<<(Digest& digest, const Knowledge& knowledge) {
  digest << knowledge.unreleased << knowledge.facts << knowledge.released.size();
  for (const auto& [level, classes, facts] : knowledge.released) {
    digest << (index(level) << 8 | classes.bits()) << facts;
  }
  for (const auto& [level, through, doubt, facts] : knowledge.received) {
    digest << (index(doubt.kind) << 16 | index(level) << 8 | through.bits()) << doubt.location
           << facts;
  }
  return digest;
}

Carriers carriers_of(const model::Operation& operation) {
  const StorageClasses own =
      operation.accesses_memory() ? StorageClasses{operation.storage} : StorageClasses{};
  return (operation.semantics.classes | own).bits();
}

Synchronization::Synchronization(const Dispatch& dispatch, bool chains)
    : workgroup_size_(dispatch.workgroup_size),
      subgroup_size_(dispatch.subgroup_size),
      chains_(chains) {
  for (const Step& step : dispatch.code.steps) {
    const model::Operation& operation = step.operation;
    const bool is_barrier = step.kind == Step::Kind::fence || step.kind == Step::Kind::barrier;
    if (is_barrier || (step.accesses_memory() && operation.sharing >= Sharing::coherent)) {
      levels_ |= 1U << index(level_of(operation.scope)) | 1U << index(level_of(operation.domain));
    }
    if (step.kind == Step::Kind::collective ||
        (step.kind == Step::Kind::barrier && operation.execution_scope == Scope::subgroup)) {
      levels_ |= 1U << index(Level::subgroup);
    }
    if (step.accesses_memory() && step.kind != Step::Kind::load) {
      write_carriers_[index(operation.storage)] |=
          (operation.semantics.classes | StorageClasses{operation.storage}).bits();
    }
    has_availability_semantics_ |=
        operation.semantics.make_available || operation.semantics.make_visible;
    if (operation.semantics.releases()) releases_ |= operation.semantics.classes.bits();
    if (is_barrier && operation.semantics.acquires()) {
      fence_acquires_ |= operation.semantics.classes.bits();
    }
  }
}

Invocations Synchronization::instance(InvocationId member, Level level) const {
  if (level == Level::invocation) return {member, member};
  if (level == Level::queue_family) return {0, std::numeric_limits<InvocationId>::max() - 1};
  const std::uint32_t local = member % workgroup_size_;
  const Invocations workgroup{member - local, member - local + workgroup_size_ - 1};
  if (level == Level::workgroup) return workgroup;
  const InvocationId first = member - local % subgroup_size_;
  return {first, std::min(first + subgroup_size_ - 1, workgroup.last)};
}

// Two operations are in each other's scope if they share an instance of a scope that both reach.
void Synchronization::send(Message& message, InvocationId sender, Level level,
                           const Clocks& facts) const {
  if (facts.empty()) return;
  for (; level != Level::invocation; level = narrower(level)) {
    if (is_used(level)) facts_for(message, level, instance(sender, level).first).join(facts);
  }
}

void Synchronization::receive(const Party& party, const Message& message, Level widest,
                              StorageClasses through, Doubt doubt) const {
  if ((through.bits() & fence_acquires_) == 0) return;
  Knowledge& own = *party.knowledge;
  const auto order = [](const Knowledge::Received& each) {
    return std::tuple(each.doubt.kind, each.doubt.location, each.level, each.through.bits());
  };
  for (const Parcel& parcel : message) {
    if (parcel.level > widest || parcel.instance != instance(party.id, parcel.level).first)
      continue;
    Knowledge::Received news{parcel.level, through, doubt};
    for (const Clocks::Run& run : parcel.facts) {
      if (is_carried(run.key, fence_acquires_) && !own.facts.covers(run)) news.facts.add(run);
    }
    if (news.facts.empty()) continue;
    const auto at = std::ranges::lower_bound(own.received, order(news), {}, order);
    if (at != own.received.end() && order(*at) == order(news)) {
      at->facts.join(news.facts);
    } else {
      own.received.insert(at, std::move(news));
    }
  }
}

// Those without a doubt are sorted first, so the rest count only for what they add.
Doubt Synchronization::acquire_received(const Party& party) const {
  const Semantics& semantics = party.operation->semantics;
  if (!semantics.acquires()) return {};
  Knowledge& own = *party.knowledge;
  const unsigned named = semantics.classes.bits();
  Doubt doubt;
  for (Knowledge::Received& each : own.received) {
    if (each.level > level_of(party.operation->scope) || (each.through.bits() & named) == 0)
      continue;
    if (take(own.facts, each.facts, named)) doubt = each.doubt;
    each.facts.erase_keys([&](std::uint64_t key) { return is_carried(key, named); });
  }
  std::erase_if(own.received, [](const auto& each) { return each.facts.empty(); });
  if (semantics.make_visible) make_visible(party);
  return doubt;
}

Clocks Synchronization::release(const Party& party) const {
  Knowledge& own = *party.knowledge;
  const Semantics& semantics = party.operation->semantics;
  const Carriers named = semantics.classes.bits();
  const bool is_gathering = party.operation->opcode == Opcode::control_barrier;
  const Carriers news = is_gathering ? named : named & own.unreleased;
  for_each_carrier(
      news, [&](unsigned carrier) { own.facts.add({Fact{carrier}.key(), party.who(), own.time}); });
  own.unreleased &= ~named;
  if (semantics.make_available) make_available(party);
  if (!is_gathering && (news != 0 || semantics.make_available)) own.has_told_of_itself = true;
  Clocks sent = own.facts;
  sent.erase_keys([&](std::uint64_t key) { return !is_carried(key, named); });
  return sent;
}

void Synchronization::release_at_barrier(const Party& party) const {
  const model::Operation& barrier = *party.operation;
  if (!barrier.semantics.releases()) return;
  Knowledge::Released latest{level_of(barrier.scope), barrier.semantics.classes, release(party)};
  std::vector<Knowledge::Released>& released = party.knowledge->released;
  std::erase_if(released, [&](const Knowledge::Released& earlier) {
    return earlier.level <= latest.level && latest.classes.contains_all(earlier.classes);
  });
  if (!latest.facts.empty()) released.push_back(std::move(latest));
}

Doubt Synchronization::read(const Party& reader, const Message& message, Doubt doubt) const {
  const model::Operation& atomic = *reader.operation;
  const Level widest = level_of(atomic.scope);
  bool has_learned = false;
  if (atomic.semantics.acquires()) {
    for (const auto& [level, its_instance, facts] : message) {
      if (level > widest || its_instance != instance(reader.id, level).first) continue;
      has_learned |= take(reader.knowledge->facts, facts, atomic.semantics.classes.bits());
    }
    if (atomic.semantics.make_visible) make_visible(reader);
  }
  receive(reader, message, widest, {atomic.storage}, doubt);
  return has_learned ? doubt : Doubt{};
}

Message Synchronization::write(const Party& writer) const {
  const model::Operation& atomic = *writer.operation;
  const Level widest = level_of(atomic.scope);
  Message message;
  for (const auto& [level, classes, facts] : writer.knowledge->released) {
    if (classes.contains(atomic.storage)) send(message, writer.id, std::min(level, widest), facts);
  }
  if (atomic.semantics.releases()) {
    send(message, writer.id, widest, release(writer));
    ++writer.knowledge->time;
  }
  return message;
}

Doubt Synchronization::fence(const Party& party) const {
  const Doubt doubt = acquire_received(party);
  release_at_barrier(party);
  // NIR has fences that do either with no acquire or release.
  const Semantics& semantics = party.operation->semantics;
  if (semantics.make_visible && !semantics.acquires()) make_visible(party);
  if (semantics.make_available && !semantics.releases()) {
    make_available(party);
    party.knowledge->has_told_of_itself = true;
  }
  if (semantics.releases() || semantics.make_available) ++party.knowledge->time;
  return doubt;
}

// A barrier passes on what it acquires. Where the parties differ in scope or semantics, or extend
// chains, one exchange can so lead to another.
Doubt Synchronization::exchange(std::span<const Party> parties) const {
  const model::Operation& first = *parties.front().operation;
  bool one_round_is_enough = !first.semantics.make_available && !first.semantics.make_visible;
  for (const Party& party : parties) {
    one_round_is_enough &= party.operation == &first && party.knowledge->received.empty();
    release_at_barrier(party);
  }
  Doubt doubt;
  for (Message pool;;) {
    const Digest before = digest_of(pool);
    for (const Party& party : parties) {
      for (const auto& each : party.knowledge->released)
        send(pool, party.id, each.level, each.facts);
    }
    const bool is_last = one_round_is_enough || before == digest_of(pool);
    for (const Party& party : parties) {
      receive(party, pool, Level::queue_family, any_class, {});
      if (const Doubt its = acquire_received(party); its != Doubt{}) doubt = its;
      release_at_barrier(party);
    }
    if (is_last) break;
  }
  return doubt;
}

// Most of a workgroup knows the same, so one invocation does the work for each run of such.
Doubt Synchronization::control_barrier(std::span<const Party> parties) const {
  Time time = 0;
  std::vector<Party> leaders;
  const auto can_lead = [&](const Party& leader, const Party& party) {
    const Knowledge& a = *leader.knowledge;
    const Knowledge& b = *party.knowledge;
    return party.id == leader.who().last + 1 && party.operation == leader.operation &&
           (!is_used(Level::subgroup) || instance(party.id, Level::subgroup).first != party.id) &&
           a.facts == b.facts && a.released == b.released && a.received == b.received;
  };
  for (const Party& party : parties) {
    time = std::max(time, party.knowledge->time);
    if (!leaders.empty() && can_lead(leaders.back(), party)) {
      ++leaders.back().followers;
    } else {
      leaders.push_back(party);
    }
  }
  for (const Party& leader : leaders) leader.knowledge->time = time;
  const Doubt doubt = exchange(leaders);

  const Party* leader = leaders.data();
  for (const Party& party : parties) {
    if (party.id > leader->who().last) ++leader;
    Knowledge& own = *party.knowledge;
    own.time = time + 1;
    if (party.operation->semantics.releases())
      own.unreleased &= ~party.operation->semantics.classes.bits();
    own.facts = leader->knowledge->facts;
    own.released = leader->knowledge->released;
    own.received = leader->knowledge->received;
  }
  return doubt;
}

}  // namespace litmus::operational
