#include "litmus/operational/snapshot.h"

#include <algorithm>

namespace litmus::operational {
namespace {

Digest digest_timeless(const Shared<Invocation>& invocation, std::uint64_t& work) {
  return invocation.digest([&](const Invocation& own) {
    work += 8 + 2 * (own.registers.size() + own.knowledge.size() + own.causes.size());
    Digest digest = digest_of(own.step, index(own.status), own.knowledge, own.causes);
    for (const Scalar& value : own.registers) digest << value;
    return digest;
  });
}

void add_memory(Digest& digest, const std::vector<Store>& memory, const Lessons& lessons,
                std::uint64_t& work) {
  for (const Store& store : memory) digest << store.digest(lessons, work);
}

}  // namespace

std::size_t Invocation::bytes() const {
  return sizeof(Invocation) + 64 + registers.size() * sizeof(Scalar) + laps.size() * sizeof(Lap) +
         (knowledge.size() + causes.size()) * sizeof(Clocks::Run);
}

std::optional<std::size_t> Snapshot::find(std::uint32_t workgroup) const {
  const auto at = std::ranges::lower_bound(workgroups, workgroup, {},
                                           [](const auto& each) { return each->index; });
  if (at == workgroups.end() || (*at)->index != workgroup) return std::nullopt;
  return at - workgroups.begin();
}

const Invocation* Snapshot::invocation(InvocationId id) const {
  if (workgroups.empty()) return nullptr;
  const std::size_t size = workgroups.front()->members.size();
  const std::optional<std::size_t> position = find(id / size);
  if (!position) return nullptr;
  const Shared<Invocation>& member = workgroups[*position]->members[id % size];
  return member ? &*member : nullptr;
}

Digest digest_snapshot(const Snapshot& state, const Lessons& lessons, std::uint64_t& work) {
  Digest digest =
      digest_of(state.dispatch, state.race ? 1U : 0U, state.has_speculative_fault ? 1U : 0U);
  for (const Scalar& value : state.watched) digest << value;
  add_memory(digest, state.memory, lessons, work);
  work += 2 * state.workgroups.size();
  for (const Shared<Workgroup>& workgroup : state.workgroups) {
    digest << workgroup.digest([&](const Workgroup& own) {
      Digest part = digest_of(own.index, own.phase, own.first_end ? 1U : 0U);
      work += 3 * own.members.size();
      for (const Shared<Invocation>& member : own.members) {
        part << (member ? member->knowledge.time : 0);
        if (member) part << digest_timeless(member, work);
      }
      add_memory(part, own.memory, lessons, work);
      return part;
    });
  }
  return digest;
}

Digest likeness(const Shared<Invocation>& invocation, std::uint64_t& work) {
  work += 4;
  if (!invocation) return {};
  return digest_of(
      digest_timeless(invocation, work), invocation->footprint,
      invocation->knowledge.has_told_of_itself ? std::bit_cast<std::uintptr_t>(&*invocation) : 0);
}

Digest likeness(const Workgroup& workgroup, const Lessons& lessons, std::uint64_t& work) {
  Digest digest = digest_of(workgroup.phase, workgroup.first_end ? 1U : 0U);
  for (const Shared<Invocation>& member : workgroup.members) digest << likeness(member, work);
  add_memory(digest, workgroup.memory, lessons, work);
  return digest;
}

}  // namespace litmus::operational
