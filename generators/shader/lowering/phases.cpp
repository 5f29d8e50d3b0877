#include "generators/shader/lowering/phases.h"

#include <algorithm>

#include "generators/shader/lowering/instructions.h"

namespace litmus::generators {
namespace {

// For each thread and each of its instructions: whether the workgroup executes it together.
using Togetherness = std::vector<std::vector<bool>>;

struct Occurrence {
  std::size_t thread = 0;
  std::size_t at = 0;
};

// Each control barrier of the thread's workgroup, as it occurs in each thread.
std::vector<std::vector<Occurrence>> meetings_of(const Test& test, const Thread& member) {
  std::vector<std::vector<Occurrence>> meetings;
  for (std::size_t thread = 0; thread < test.threads.size(); ++thread) {
    if (!share_instance(member.placement, test.threads[thread].placement, Scope::workgroup))
      continue;
    const Code code = test.threads[thread].instructions;
    for (std::size_t at = 0, nth = 0; at < code.size(); ++at) {
      if (code[at].opcode != Opcode::control_barrier) continue;
      if (nth == meetings.size()) meetings.emplace_back();
      meetings[nth++].push_back({thread, at});
    }
  }
  return meetings;
}

// Takes in the memory barriers that follow in one direction, for as long as all threads agree.
void extend(const Test& test, std::vector<Occurrence> edge, int direction, Togetherness& together) {
  const auto is_common_fence = [&](const Occurrence& each) {
    const Code code = test.threads[each.thread].instructions;
    return each.at < code.size() && code[each.at].opcode == Opcode::memory_barrier &&
           !together[each.thread][each.at] &&
           code[each.at] == test.threads[edge.front().thread].instructions[edge.front().at];
  };
  while (true) {
    for (Occurrence& each : edge) each.at += direction;
    if (!std::ranges::all_of(edge, is_common_fence)) return;
    for (const Occurrence& each : edge) together[each.thread][each.at] = true;
  }
}

Togetherness find_togetherness(const Test& test) {
  Togetherness together;
  for (const Thread& thread : test.threads) together.emplace_back(thread.instructions.size());
  for (const Thread& member : test.threads) {
    for (const std::vector<Occurrence>& meeting : meetings_of(test, member)) {
      for (const Occurrence& each : meeting) together[each.thread][each.at] = true;
      for (const int direction : {-1, 1}) extend(test, meeting, direction, together);
    }
  }
  return together;
}

// A call that holds a control barrier becomes one call before it and one after.
std::vector<Stretch> split_thread(Code code, const std::vector<bool>& together) {
  std::vector<Stretch> stretches(1);
  std::size_t open_calls = 0;
  for (std::size_t at = 0; at < code.size(); ++at) {
    Stretch& last = stretches.back();
    if (!together[at]) {
      open_calls += code[at].opcode == Opcode::call_begin ? 1 : 0;
      open_calls -= code[at].opcode == Opcode::call_end ? 1 : 0;
      last.code.push_back(code[at]);
      continue;
    }
    last.code.insert(last.code.end(), open_calls, {.opcode = Opcode::call_end});
    last.then = lower_barrier(code[at]);
    stretches.push_back({std::vector(open_calls, Instruction{.opcode = Opcode::call_begin})});
  }
  return stretches;
}

}  // namespace

std::vector<std::vector<Stretch>> split_at_barriers(const Test& test) {
  const Togetherness together = find_togetherness(test);
  std::vector<std::vector<Stretch>> threads;
  threads.reserve(test.threads.size());
  for (std::size_t i = 0; i < test.threads.size(); ++i) {
    threads.push_back(split_thread(test.threads[i].instructions, together[i]));
  }
  return threads;
}

}  // namespace litmus::generators
