// Which spins are sure to end as written. A processor gives each running workgroup a thread of the
// operating system, which is fair. It runs a workgroup's invocations one after another from barrier
// to barrier, in an order of its own. So the model is asked about every such order.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "generators/shader/lowering/thread_map.h"
#include "generators/shader/runnable/steering.h"
#include "generators/shader/runnable/steps.h"
#include "generators/shader/stress/written_spins.h"
#include "litmus/limits.h"
#include "litmus/shader_stage.h"

namespace litmus::generators {
namespace {

constexpr std::size_t most_orders_asked = 24;

bool uses_any(const Instruction& instruction, const std::set<RegisterId>& registers) {
  return std::ranges::any_of(std::array{instruction.value, instruction.second}, [&](Operand each) {
    const auto* id = std::get_if<RegisterId>(&each);
    return id && registers.contains(*id);
  });
}

// Whether the loop branches on a value that it reads from one of the locations.
bool branches_on(const Test& test, Code loop, const std::set<LocationId>& locations) {
  std::set<RegisterId> derived;
  for (std::size_t before = ~0UL; before != derived.size();) {
    before = derived.size();
    for (const Instruction& each : loop) {
      if ((each.reads() && locations.contains(test.location_of(each))) ||
          (each.opcode == Opcode::compute && uses_any(each, derived))) {
        derived.insert(each.result);
      }
    }
  }
  return std::ranges::any_of(loop, [&](const Instruction& each) {
    return each.opcode == Opcode::branch && uses_any(each, derived);
  });
}

// Whether the thread spins on a write of another, with which it shares that scope.
bool waits_within(const Test& test, const Thread& thread, Scope scope) {
  std::set<LocationId> written;
  for (const Thread& other : test.threads) {
    if (&other == &thread || !share_instance(thread.placement, other.placement, scope)) continue;
    for (const Instruction& each : other.instructions) {
      if (each.writes()) written.insert(test.location_of(each));
    }
  }
  const Code code = thread.instructions;
  const ControlFlow flow(code);
  for (std::size_t at = 0; at < code.size(); ++at) {
    const std::size_t head = flow.target(at);
    if (head < at && branches_on(test, code.subspan(head, at + 1 - head), written)) return true;
  }
  return false;
}

bool has_company(const Test& test, const Thread& thread) {
  return std::ranges::count_if(test.threads, [&](const Thread& other) {
           return share_instance(thread.placement, other.placement, Scope::workgroup);
         }) > 1;
}

// A bounded loop that only reads is, to the other threads, its last iteration, whatever that reads.
// False if the thread has any other kind of jump.
bool keep_last_iterations(Thread& thread) {
  const ControlFlow flow(thread.instructions);
  for (std::size_t at = 0; at < thread.instructions.size(); ++at) {
    if (!thread.instructions[at].jumps()) continue;
    if (flow.target(at) > at) return false;
    for (std::size_t inside = flow.target(at); inside < at; ++inside) {
      if (thread.instructions[inside].writes() || thread.instructions[inside].jumps()) return false;
    }
  }
  std::erase_if(thread.instructions, [](const Instruction& each) { return each.jumps(); });
  return true;
}

bool is_sure_to_end(Test test, std::span<const ThreadId> bounded) {
  for (const ThreadId id : bounded) {
    if (!keep_last_iterations(test.threads[index(id)])) return false;
  }
  std::map<std::uint32_t, std::size_t> sizes;
  std::size_t orders = 1;
  for (Thread& thread : test.threads) {
    thread.placement.subgroup = 0;
    orders *= ++sizes[thread.placement.workgroup];
    if (orders > most_orders_asked) return false;
  }
  try {
    return std::ranges::none_of(
        role_orders(test), [&](const RoleOrder& order) { return may_hang_in_turn(test, order); });
  } catch (const LimitExceeded&) {
    return false;
  }
}

SkipReason why_none_as_written(const Test& test, const Stress& stress) {
  if (stress.writer_patience == 0) return "as written it could hang the device";
  if (!properties_of(test.stage).has_workgroups) {
    return "a draw need not run the writer at the same time";
  }
  if (const std::uint32_t workgroups = ThreadMap(test).workgroups; workgroups > stress.quorum) {
    return fmt::format("the test has {} workgroups, and the device runs {} at once", workgroups,
                       stress.quorum);
  }
  if (has_steering(test)) return "the test jumps round a control barrier";
  return std::nullopt;
}

}  // namespace

Spinners find_spinners(const Test& runnable, const Stress& stress) {
  std::vector<ThreadId> all;
  for (std::size_t i = 0; i < runnable.threads.size(); ++i) {
    if (waits_within(runnable, runnable.threads[i], Scope::device)) {
      all.push_back(static_cast<ThreadId>(i));
    }
  }
  if (all.empty()) return {};
  if (SkipReason reason = why_none_as_written(runnable, stress)) return {{}, all, *reason};

  const auto bounding = [&](const auto& is_bounded, const char* why) {
    Spinners spinners{.why_bounded = why};
    for (const ThreadId id : all) {
      (is_bounded(runnable.threads[index(id)]) ? spinners.bounded : spinners.as_written)
          .push_back(id);
    }
    return spinners;
  };
  Spinners apart =
      bounding([&](const Thread& each) { return waits_within(runnable, each, Scope::workgroup); },
               "it waits for a thread of its own workgroup, which need not run until it ends");
  if (apart.as_written.empty() || is_sure_to_end(runnable, apart.bounded)) return apart;

  constexpr const char* may_hang = "as written it is not sure to end in every order of the threads";
  Spinners alone =
      bounding([&](const Thread& each) { return has_company(runnable, each); }, may_hang);
  if (!alone.as_written.empty() && alone.bounded != apart.bounded &&
      is_sure_to_end(runnable, alone.bounded)) {
    return alone;
  }
  return {{}, all, may_hang};
}

}  // namespace litmus::generators
