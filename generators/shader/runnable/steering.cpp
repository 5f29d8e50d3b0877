#include "generators/shader/runnable/steering.h"

#include <algorithm>
#include <set>
#include <utility>

namespace litmus::generators {

std::vector<bool> find_steering(Code code) {
  std::vector<bool> steers(code.size());
  if (std::ranges::count(code, Opcode::control_barrier, &Instruction::opcode) == 0) return steers;
  const ControlFlow flow(code);
  std::set<RegisterId> tested;
  const auto is_shared = [&](const Instruction& each) {
    return each.opcode == Opcode::control_barrier || steers[&each - code.data()];
  };
  for (bool grew = std::ranges::any_of(code, &Instruction::jumps); std::exchange(grew, false);) {
    for (std::size_t at = 0; at < code.size(); ++at) {
      const Instruction& each = code[at];
      const bool feeds_test = each.assigns(each.result) && tested.contains(each.result);
      if (steers[at] || !(feeds_test || std::ranges::any_of(flow.crossed_by(at), is_shared)))
        continue;
      steers[at] = steers[flow.target(at)] = grew = true;
      for (const Operand& operand : {each.value, each.second}) {
        if (const auto* id = std::get_if<RegisterId>(&operand)) tested.insert(*id);
      }
    }
  }
  return steers;
}

bool has_own_loop(const Thread& thread) {
  if (!has_loop(thread)) return false;
  const ControlFlow flow(thread.instructions);
  const std::vector<bool> steers = find_steering(thread.instructions);
  for (std::size_t at = 0; at < steers.size(); ++at) {
    if (!steers[at] && flow.target(at) < at) return true;
  }
  return false;
}

bool has_steering(const Test& test) {
  return std::ranges::any_of(test.threads, [](const Thread& thread) {
    return std::ranges::count(find_steering(thread.instructions), true) != 0;
  });
}

}  // namespace litmus::generators
