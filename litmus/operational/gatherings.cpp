// The part of Machine in which invocations meet: control barriers and subgroup operations.
#include <algorithm>

#include "litmus/operational/machine.h"

namespace litmus::operational {
namespace {

bool gathers_the_workgroup(const Step& step) {
  return step.kind == Step::Kind::barrier && step.operation.execution_scope >= Scope::workgroup;
}

std::uint64_t digest_members(std::span<const Shared<Invocation>> members, std::uint64_t& work) {
  std::uint64_t digest = 0;
  for (const Shared<Invocation>& member : members) {
    digest = mix(digest, member ? member->effect + member->step : 0);
    if (!member) continue;
    work += 2 + member->registers.size() / 2;
    for (const Scalar& value : member->registers) digest = mix(digest, value);
  }
  return digest;
}

}  // namespace

Machine::Turn Machine::gather_subgroups(Snapshot& state, Workgroup& workgroup) {
  const Prepared& code = prepared(state);
  if (code.narrowest_grouping != Level::subgroup) return Turn::waits;
  const std::uint32_t size = code.dispatch.subgroup_size;
  Turn result = Turn::waits;
  std::vector<std::uint32_t> earliest;
  for (std::uint32_t first = 0; first < workgroup.members.size(); first += size) {
    const std::uint32_t end = std::min<std::size_t>(first + size, workgroup.members.size());
    const Invocation* leader = nullptr;
    for (std::uint32_t local = first; local < end; ++local) {
      const Shared<Invocation>& lane = workgroup.members[local];
      if (!lane || gathers_the_workgroup(code.steps[lane->step])) continue;
      if (leader == nullptr || lane->step < leader->step) {
        leader = &*lane;
        earliest.clear();
      }
      if (lane->step == leader->step) earliest.push_back(local);
    }
    if (leader == nullptr || leader->status != Invocation::Status::gathers) continue;
    const Turn turn = meet(state, workgroup, earliest, first / size);
    if (turn == Turn::is_futile) return turn;
    if (turn == Turn::goes_on) result = turn;
  }
  return result;
}

// After a divergent barrier those at the earliest one go on, so that a later race is still found.
Machine::Turn Machine::gather_workgroup(Snapshot& state, Workgroup& workgroup) {
  const Prepared& code = prepared(state);
  const auto instance_of = [&](std::uint32_t local) {
    const Invocation& member = *workgroup.members[local];
    return std::pair(code.steps[member.step].operation.barrier, member.operands[0].bits);
  };
  const auto site_of = [&](std::uint32_t local) {
    return Site{state.dispatch, workgroup.index * code.dispatch.workgroup_size + local,
                workgroup.members[local]->step};
  };
  std::vector<std::uint32_t> waiting;
  for (std::uint32_t local = 0; local < workgroup.members.size(); ++local) {
    const Shared<Invocation>& member = workgroup.members[local];
    if (!member) continue;
    if (member->status != Invocation::Status::gathers ||
        !gathers_the_workgroup(code.steps[member->step])) {
      return Turn::waits;
    }
    waiting.push_back(local);
  }
  if (waiting.empty()) return Turn::waits;
  const std::uint32_t leader = std::ranges::min(
      waiting, {}, [&](std::uint32_t local) { return workgroup.members[local]->step; });
  std::optional<Site> absent = workgroup.first_end;
  std::erase_if(waiting, [&](std::uint32_t local) {
    if (instance_of(local) == instance_of(leader)) return false;
    if (!absent) absent = site_of(local);
    return true;
  });
  if (absent) note(notes_.outcomes.divergence, {site_of(leader), *absent});
  return meet(state, workgroup, waiting, std::nullopt);
}

Machine::Turn Machine::meet(Snapshot& state, Workgroup& workgroup,
                            std::span<const std::uint32_t> locals,
                            std::optional<std::uint32_t> subgroup) {
  const Prepared& code = prepared(state);
  const Dispatch& dispatch = code.dispatch;
  const StepId at = workgroup.members[locals.front()]->step;
  const Step& step = code.steps[at];
  const InvocationId first_id = workgroup.index * dispatch.workgroup_size;

  Turn turn = Turn::goes_on;
  if (code.liveness.is_in_loop(at)) {
    std::span<const Shared<Invocation>> unit = workgroup.members;
    std::vector<Lap>* laps = &workgroup.laps;
    if (subgroup) {
      unit = unit.subspan(*subgroup * dispatch.subgroup_size);
      unit = unit.first(std::min<std::size_t>(unit.size(), dispatch.subgroup_size));
      if (*subgroup >= workgroup.subgroup_laps.size())
        workgroup.subgroup_laps.resize(*subgroup + 1);
      laps = &workgroup.subgroup_laps[*subgroup];
    }
    const Invocations ids = code.synchronization.instance(
        first_id + locals.front(), subgroup ? Level::subgroup : Level::workgroup);
    std::uint64_t work = 0;
    turn = end_lap(*laps, at, digest_members(unit, work), state,
                   chooser_ && ids.holds({*chooser_, *chooser_}));
    budget_.spend(work);
    if (turn == Turn::is_futile) return turn;
  }

  std::vector<Invocation*> members;
  members.reserve(locals.size());
  for (const std::uint32_t local : locals) {
    Invocation& member = actor_in(state, workgroup, local).self;
    member.status =
        turn == Turn::waits ? Invocation::Status::spins : Invocation::Status::has_result;
    member.laps.clear();
    members.push_back(&member);
  }
  if (turn == Turn::waits) return turn;
  if (!subgroup) {
    ++workgroup.phase;
    workgroup.subgroup_laps.clear();
  }

  if (tracks_causes(state)) share_causes(members);
  if (step.kind == Step::Kind::barrier) {
    std::vector<Synchronization::Party> parties;
    parties.reserve(members.size());
    for (std::size_t i = 0; i < members.size(); ++i) {
      parties.push_back(
          {first_id + locals[i], &members[i]->knowledge, &code.operation(members[i]->step, false)});
    }
    const std::size_t size_before = members.back()->knowledge.size();
    heed(code.synchronization.control_barrier(parties), {state.dispatch, parties.front().id, at});
    const std::size_t size = members.back()->knowledge.size();
    budget_.spend(members.size() * (10 + 2 * size) + 20 * size);
    account(state, &workgroup,
            std::ssize(members) * (std::int64_t(size) - std::int64_t(size_before)) *
                std::int64_t{sizeof(Clocks::Run)});
  } else if (step.collective.evaluator != nullptr) {
    std::vector<Lane> lanes;
    lanes.reserve(members.size());
    for (std::size_t i = 0; i < members.size(); ++i) {
      lanes.push_back(
          {locals[i] % dispatch.subgroup_size, members[i]->operands[0], members[i]->operands[1]});
    }
    step.collective.evaluator(step.collective.code, lanes);
    for (std::size_t i = 0; i < members.size(); ++i) members[i]->operands[0] = lanes[i].result;
  }
  budget_.spend(10 * members.size());
  return Turn::goes_on;
}

}  // namespace litmus::operational
