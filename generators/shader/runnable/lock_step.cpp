// A subgroup runs its threads' branches one after the other, so a thread that spins on a later one
// never ends. Whether it does depends on values (a ticket lock is fine), so the model is asked: in
// each order of the roles, each subgroup becomes one thread that runs them in turn.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "generators/shader/runnable/steering.h"
#include "generators/shader/runnable/steps.h"
#include "litmus/control_flow.h"
#include "litmus/model/analysis.h"

namespace litmus::generators {
namespace {

using Lanes = std::vector<const Thread*>;

// Every lane has the same control barriers, and steers round them alike. Helpers count as ordinary
// lanes: a spin on a helper's write never ends in the test itself, so it is no fault.
Thread in_turn(const Lanes& lanes) {
  Thread joined{.number = lanes.front()->number, .placement = lanes.front()->placement};
  // Keeps the lanes' registers apart, and their labels.
  std::map<std::pair<const Thread*, std::size_t>, std::uint32_t> numbers;
  const auto renumbered = [&]<typename Id>(const Thread* lane, Id id) {
    return Id{numbers.try_emplace({lane, index(id)}, numbers.size()).first->second};
  };
  std::vector<std::vector<Instruction>> phases;  // what the lanes share is a phase of its own
  for (const Thread* lane : lanes) {
    for (const auto& [id, value] : lane->initial_registers) {
      joined.initial_registers.emplace_back(renumbered(lane, id), value);
    }
    std::size_t phase = 0;
    const std::vector<bool> steers = find_steering(lane->instructions);
    for (std::size_t at = 0; Instruction each : lane->instructions) {
      phases.resize(std::max(phases.size(), phase + 2));
      each.result = renumbered(lane, each.result);
      each.label = renumbered(lane, each.label);
      for (Operand* operand : {&each.value, &each.second}) {
        if (auto* id = std::get_if<RegisterId>(operand)) *id = renumbered(lane, *id);
      }
      if (steers[at++] || each.opcode == Opcode::control_barrier) {
        phases[phase + 1] = {each};
        phase += 2;
      } else if (each.opcode != Opcode::demote) {
        phases[phase].push_back(each);
      }
    }
  }
  for (const auto& phase : phases) {
    joined.instructions.insert(joined.instructions.end(), phase.begin(), phase.end());
  }
  return joined;
}

std::vector<Lanes> subgroups_in(const Test& test, const RoleOrder& order) {
  std::vector<Lanes> subgroups;
  for (const Role& role : order) {
    for (const ThreadId id : role) {
      const Thread& thread = test.threads[index(id)];
      auto lanes = std::ranges::find(subgroups, thread.placement,
                                     [](const Lanes& each) { return each.front()->placement; });
      if (lanes == subgroups.end()) lanes = subgroups.emplace(lanes);
      lanes->push_back(&thread);
    }
  }
  return subgroups;
}

}  // namespace

bool may_hang_in_turn(const Test& test, const RoleOrder& order) {
  Test serial{.stage = test.stage, .locations = test.locations, .references = test.references};
  for (const Lanes& lanes : subgroups_in(test, order)) serial.threads.push_back(in_turn(lanes));
  return may_spin_forever(serial);
}

SkipReason check_spins_within_a_subgroup(const Test& test) {
  if (std::ranges::none_of(test.threads, has_loop)) return std::nullopt;

  for (const RoleOrder& order : role_orders(test)) {
    for (const Lanes& lanes : subgroups_in(test, order)) {
      const auto spinner = std::ranges::adjacent_find(
          lanes, [](const Thread* earlier, const Thread*) { return has_loop(*earlier); });
      if (spinner == lanes.end()) continue;
      if (!may_hang_in_turn(test, order)) break;
      // A test that hangs on any machine does not fail by hanging.
      if (may_spin_forever(test)) return std::nullopt;
      return fmt::format(
          "P{} spins on P{}, which is in the same subgroup and cannot run until the spin ends",
          spinner[0]->number, spinner[1]->number);
    }
  }
  return std::nullopt;
}

}  // namespace litmus::generators
