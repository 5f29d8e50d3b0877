#include "generators/shader/lowering/phases.h"

#include <algorithm>

#include "generators/shader/runnable/steering.h"

namespace litmus::generators {
namespace {

// How many memory barriers all of the ranges begin with.
template <typename Range>
std::size_t common_fences(const std::vector<Range>& ranges) {
  std::size_t count = 0;
  const auto has_it = [&](const Range& each) {
    return count < each.size() && each[count].opcode == Opcode::memory_barrier &&
           each[count] == ranges.front()[count];
  };
  while (std::ranges::all_of(ranges, has_it)) ++count;
  return count;
}

// By position: whether the instruction stands in uniform control flow.
std::vector<bool> find_uniform(const Test& test, const Thread& thread) {
  const Code code = thread.instructions;
  std::vector<Code> rests{code};  // what is still to come in it, and in each thread beside it
  for (const Thread& other : test.threads) {
    if (share_instance(thread.placement, other.placement, Scope::workgroup)) {
      rests.emplace_back(other.instructions);
    }
  }
  std::vector<bool> is_uniform = find_steering(code);
  while (std::ranges::count(rests.front(), Opcode::control_barrier, &Instruction::opcode) != 0) {
    std::vector<std::vector<Instruction>> leading_up;  // backwards from the barrier
    for (Code& rest : rests) {
      const auto barrier = std::ranges::find(rest, Opcode::control_barrier, &Instruction::opcode);
      leading_up.emplace_back(std::reverse_iterator(barrier), rest.rend());
      rest = {barrier + 1, rest.end()};
    }
    const std::size_t before = common_fences(leading_up);
    const std::size_t after = common_fences(rests);
    for (Code& rest : rests) rest = rest.subspan(after);
    const auto end = is_uniform.end() - rests.front().size();
    std::fill(end - (before + 1 + after), end, true);
  }
  return is_uniform;
}

}  // namespace

// A call that holds a control barrier becomes one call before it and one after.
std::vector<Phase> split_at_barriers(const Test& test, const Thread& thread) {
  const std::vector<bool> is_uniform = find_uniform(test, thread);
  std::vector<Phase> phases(1);
  std::size_t open_calls = 0;
  for (std::size_t at = 0; const Instruction& each : thread.instructions) {
    Phase& last = phases.back();
    if (!is_uniform[at++]) {
      open_calls += each.opcode == Opcode::call_begin ? 1 : 0;
      open_calls -= each.opcode == Opcode::call_end ? 1 : 0;
      last.code.push_back(each);
      continue;
    }
    last.code.insert(last.code.end(), open_calls, {.opcode = Opcode::call_end});
    last.then = each;
    phases.push_back({std::vector(open_calls, Instruction{.opcode = Opcode::call_begin})});
  }
  return phases;
}

}  // namespace litmus::generators
