#include "generators/shader/runnable/steering.h"

#include <algorithm>

namespace litmus::generators {

std::vector<bool> find_steering(Code code) {
  std::vector<bool> steers(code.size());
  if (std::ranges::count(code, Opcode::control_barrier, &Instruction::opcode) == 0) return steers;
  const ControlFlow flow(code);
  for (std::size_t at = 0; at < code.size(); ++at) {
    if (std::ranges::count(flow.crossed_by(at), Opcode::control_barrier, &Instruction::opcode) == 0)
      continue;
    steers[at] = steers[flow.target(at)] = true;
    if (code[at].opcode != Opcode::branch) continue;
    for (std::size_t load = 0; load < code.size(); ++load) {
      if (code[load].assigns(std::get<RegisterId>(code[at].value))) steers[load] = true;
    }
  }
  return steers;
}

bool has_steering(const Test& test) {
  return std::ranges::any_of(test.threads, [](const Thread& thread) {
    return std::ranges::count(find_steering(thread.instructions), true) != 0;
  });
}

}  // namespace litmus::generators
