// The part of Machine that starts dispatches and drives workgroups.
#include "litmus/operational/machine.h"

#include <fmt/core.h>

#include <algorithm>

namespace litmus::operational {
namespace {

using Status = Invocation::Status;

model::Operation operation_of(const Step& step, bool writes) {
  model::Operation operation = step.operation;
  if (step.accesses_memory()) {
    const bool reads = step.kind != Step::Kind::store;
    operation.opcode = !writes ? Opcode::load : reads ? Opcode::read_modify_write : Opcode::store;
    if (step.kind == Step::Kind::compare_exchange && !writes) operation.semantics = step.unequal;
  } else {
    operation.opcode =
        step.kind == Step::Kind::barrier ? Opcode::control_barrier : Opcode::memory_barrier;
  }
  return operation;
}

std::vector<Store> stores_for(const Workload& workload, const Lessons& lessons,
                              bool per_workgroup) {
  std::vector<Store> stores(workload.objects.size());
  for (std::size_t i = 0; i < stores.size(); ++i) {
    const auto id = static_cast<ObjectId>(i);
    const Object& object = workload.objects[i];
    if (object.per_workgroup == per_workgroup) stores[i] = {id, object, lessons.granule(id)};
  }
  return stores;
}

}  // namespace

Prepared::Prepared(const Workload& workload, const Dispatch& its_dispatch, Budget& budget)
    : dispatch(its_dispatch),
      steps(dispatch.code.steps),
      liveness(dispatch, budget),
      synchronization(dispatch, workload.chains),
      registers(dispatch.code.registers) {
  if (std::uint64_t{dispatch.workgroups} * dispatch.workgroup_size > limits::invocations) {
    throw LimitExceeded(
        fmt::format("a dispatch has more than {} invocations", limits::invocations));
  }
  operations.reserve(2 * steps.size());
  for (const Step& step : steps) {
    operations.push_back(operation_of(step, false));
    operations.push_back(operation_of(step, true));
    has_gatherings |= step.kind == Step::Kind::barrier || step.kind == Step::Kind::collective;
    has_collectives |= step.collective.evaluator != nullptr;
  }
  const bool has_workgroup_memory = std::ranges::any_of(
      dispatch.windows,
      [&](const Window& window) { return workload.objects[index(window.object)].per_workgroup; });
  narrowest_grouping =
      synchronization.is_used(Level::subgroup) ? Level::subgroup
      : synchronization.is_used(Level::workgroup) || has_gatherings || has_workgroup_memory
          ? Level::workgroup
          : Level::queue_family;
  std::map<ObjectId, unsigned> windows_on;
  for (const Window& window : dispatch.windows) ++windows_on[window.object];
  for (const Window& window : dispatch.windows) is_aliased.push_back(windows_on[window.object] > 1);
}

Machine::Machine(const Workload& workload, const Question& question, Lessons& lessons,
                 Budget& budget, Polls polls)
    : workload_(workload), question_(question), lessons_(lessons), budget_(budget), polls_(polls) {
  for (const Dispatch& each : workload.dispatches) {
    prepared_.emplace_back(workload, each, budget);
    notes_.outcomes.reached.emplace_back(each.code.steps.size());
  }
}

Snapshot Machine::start() {
  is_trial_ = is_speculative_ = false;
  touches_ = nullptr;
  endings_ = {};
  notes_.outcomes.states.clear();
  for (const auto& [after, object, extent] : question_.watched) {
    lessons_.fit(object, extent.offset, extent.bytes);
    for (std::uint32_t i = 0; i < extent.bytes; ++i) {
      lessons_.note_revisit(object, (extent.offset + i) / lessons_.granule(object));
    }
  }
  Snapshot state{.memory = stores_for(workload_, lessons_, false),
                 .watched = State(question_.watched.size())};
  begin_dispatch(state);
  return state;
}

void Machine::begin_dispatch(Snapshot& state) {
  chooser_.reset();
  is_speculative_ = false;
  Prepared& code = prepared_[state.dispatch];
  const Dispatch& dispatch = code.dispatch;
  for (std::uint32_t group = 0; group < dispatch.workgroups; ++group) {
    Workgroup& workgroup = state.workgroups.emplace_back().edit();
    workgroup.index = group;
    state.workgroups_begun = group + 1;
    workgroup.memory = stores_for(workload_, lessons_, true);
    workgroup.members.resize(dispatch.workgroup_size);
    budget_.spend(30 + 4 * workgroup.memory.size() + 30 * workgroup.members.size());
    account(state, &workgroup, sizeof(Workgroup) + workgroup.memory.size() * sizeof(Store));
    for (std::uint32_t local = 0; local < dispatch.workgroup_size; ++local) {
      const StepId entry =
          dispatch.entries.empty() ? 0 : dispatch.entries[group * dispatch.workgroup_size + local];
      if (entry == Dispatch::absent) continue;
      Invocation& member = workgroup.members[local].edit();
      member.step = entry;
      for (const Register id : code.liveness.before(entry)) {
        member.registers.push_back(id == workgroup_index ? Scalar{group}
                                   : id == local_index   ? Scalar{local}
                                                         : dispatch.code.registers[index(id)]);
      }
      account(state, &workgroup, member.bytes());
    }
    settle(state, state.workgroups.size() - 1);
  }
}

bool Machine::end_dispatch(Snapshot& state) {
  for (std::size_t i = 0; i < question_.watched.size(); ++i) {
    const auto& [after, object, extent] = question_.watched[i];
    if (after == state.dispatch) state.watched[i] = state.memory[index(object)].value(extent);
  }
  budget_.spend(4 * state.watched.size());
  if (state.dispatch + 1 < prepared_.size()) {
    for (Store& store : state.memory) store.forget_accesses(state.bytes);
    endings_.add(state.dispatch++, state.memory, budget_);
    begin_dispatch(state);
    return true;
  }
  if (question_.filter && !question_.filter(state.watched)) return false;
  Outcomes& outcomes = notes_.outcomes;
  if (state.race && !outcomes.race) {
    outcomes.race = state.race;
    budget_.wind_down();
  }
  endings_.add(state.dispatch, state.memory, budget_);
  outcomes.states.insert(state.watched);
  return false;
}

void Machine::account(Snapshot& state, Workgroup* owner, std::int64_t bytes) {
  state.bytes += bytes;
  if (owner != nullptr) owner->own_bytes += bytes;
  if (bytes > 0) Budget::hold(std::max<std::int64_t>(state.bytes, 0) + endings_.bytes());
}

Workgroup& Machine::edit_workgroup(Snapshot& state, std::size_t position) {
  const bool is_copied = !state.workgroups[position].is_own();
  Workgroup& workgroup = state.workgroups[position].edit();
  if (is_copied) {
    workgroup.own_bytes = 0;
    budget_.spend(20 + workgroup.members.size() + 4 * workgroup.memory.size());
    account(state, &workgroup,
            sizeof(Workgroup) + workgroup.members.size() * sizeof(void*) +
                workgroup.memory.size() * sizeof(Store));
  }
  return workgroup;
}

Machine::Actor Machine::actor_in(Snapshot& state, Workgroup& workgroup, std::uint32_t local) {
  Shared<Invocation>& member = workgroup.members[local];
  if (!member.is_own()) {
    budget_.spend(member->bytes() / 16);
    account(state, &workgroup, member->bytes());
  }
  const auto id = static_cast<InvocationId>(workgroup.index * workgroup.members.size() + local);
  return {state, workgroup, member.edit(), id, prepared_[state.dispatch]};
}

bool Machine::settle(Snapshot& state, std::size_t position) {
  Workgroup& workgroup = edit_workgroup(state, position);
  for (Turn turn = Turn::goes_on; turn == Turn::goes_on;) {
    budget_.spend(workgroup.members.size());
    for (std::uint32_t local = 0; local < workgroup.members.size(); ++local) {
      const Shared<Invocation>& member = workgroup.members[local];
      if (member && member->status <= Status::has_result && !run(state, workgroup, local))
        return false;
    }
    turn =
        prepared_[state.dispatch].has_gatherings ? gather_subgroups(state, workgroup) : Turn::waits;
    if (turn == Turn::waits) turn = gather_workgroup(state, workgroup);
    if (turn == Turn::is_futile) return false;
  }
  if (std::ranges::count(workgroup.members, Shared<Invocation>{}) ==
      std::ssize(workgroup.members)) {
    state.bytes -= workgroup.own_bytes;
    state.workgroups.erase(state.workgroups.begin() + position);
  }
  return true;
}

bool Machine::take(Snapshot& state, const Choice& choice) {
  const std::uint32_t size = prepared(state).dispatch.workgroup_size;
  const std::size_t position = *state.find(choice.invocation / size);
  ++state.choices;
  chooser_ = choice.invocation;
  const bool is_trial = is_trial_ = choice.kind == Choice::Kind::trial;
  is_speculative_ = state.promises != 0;
  has_speculative_fault_ = state.has_speculative_fault;
  Actor actor = actor_in(state, edit_workgroup(state, position), choice.invocation % size);
  Traits& traits = traits_of(state, actor.self);
  const std::uint64_t progress = state.progress;
  access(actor, &choice);
  if (is_speculative_ && state.promises == 0) end_speculation(state, actor.site());
  const bool leads_on = (is_trial && state.progress != progress) || settle(state, position);
  state.has_speculative_fault = has_speculative_fault_;
  is_trial_ = is_speculative_ = false;
  if (leads_on && is_trial) lessons_.learn(traits.needs_history);
  return leads_on && !is_trial;
}

// A lap that a choice made futile is dropped, since the state before it stands for waiting. A lap
// that had no choice in it will be futile again.
Machine::Turn Machine::end_lap(std::vector<Lap>& laps, StepId step, std::uint64_t digest,
                               const Snapshot& state, bool holds_the_chooser) const {
  const auto last = std::ranges::find(laps, step, &Lap::step);
  if (last == laps.end()) {
    laps.push_back({step, digest, state.choices});
  } else if (last->digest != digest) {
    *last = {step, digest, state.choices};
  } else {
    return holds_the_chooser && last->choices != state.choices ? Turn::is_futile : Turn::waits;
  }
  return Turn::goes_on;
}

// Fairness lets every invocation see the last write in the end. So all run on with those, until a
// whole round has changed nothing.
void Machine::look_for_hang(Snapshot state) {
  if (!notes_.outcomes.hang.empty() || notes_.outcomes.race || state.promises != 0) return;
  chooser_.reset();
  const std::uint64_t progress = state.progress;
  std::vector<Site> spinners;
  for (std::optional<std::uint64_t> before;;) {
    std::uint64_t effect = 0;
    spinners.clear();
    for (std::size_t position = 0; position < state.workgroups.size(); ++position) {
      Workgroup& workgroup = edit_workgroup(state, position);
      workgroup.laps.clear();
      workgroup.subgroup_laps.clear();
      const auto for_each_member = [&](const auto& visit) {
        for (std::uint32_t local = 0; local < workgroup.members.size(); ++local) {
          if (workgroup.members[local]) visit(actor_in(state, workgroup, local));
        }
      };
      for_each_member([](const Actor& actor) {
        actor.self.laps.clear();
        if (actor.self.status == Status::spins) actor.self.status = Status::ready;
      });
      for (bool has_chosen = true; std::exchange(has_chosen, false);) {
        settle(state, position);
        if (state.progress != progress) return;
        for_each_member([&](Actor actor) {
          if (actor.self.status != Status::chooses) return;
          access(actor, nullptr);
          has_chosen = true;
        });
      }
      for_each_member([&](const Actor& actor) {
        effect += actor.self.effect;
        if (actor.self.status == Status::spins) spinners.push_back(actor.site());
      });
    }
    if (std::exchange(before, effect) == effect) break;
  }
  if (state.race && question_.filter) return note(notes_.outcomes.race, *state.race);
  notes_.outcomes.hang = std::move(spinners);
  budget_.wind_down();
}

}  // namespace litmus::operational
