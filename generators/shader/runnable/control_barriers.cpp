// A subgroup barrier gathers only the invocations that arrive at it together, and Vulkan promises
// that they come together again after a branch only if the whole workgroup entered that branch. So
// every control barrier, of either scope, must be one that the whole workgroup executes.
#include <fmt/format.h>

#include <algorithm>

#include "generators/shader/runnable/steps.h"

namespace litmus::generators {
namespace {

bool is_control_barrier(const Instruction& each) { return each.opcode == Opcode::control_barrier; }

// The thread's barriers that gather at least `scope`, in order.
std::vector<Instruction> barriers_of(const Thread& thread, Scope scope) {
  std::vector<Instruction> barriers;
  for (const Instruction& each : thread.instructions) {
    if (is_control_barrier(each) && each.execution_scope >= scope) barriers.push_back(each);
  }
  return barriers;
}

SkipReason check_within_workgroups(const Thread& a, const Thread& b) {
  if (share_instance(a.placement, b.placement, Scope::workgroup)) return std::nullopt;
  for (const Instruction& wide : barriers_of(a, Scope::queue_family)) {
    if (std::ranges::count(barriers_of(b, Scope::subgroup), wide.barrier, &Instruction::barrier)) {
      return fmt::format("control barrier {} spans workgroups, and a shader's cannot",
                         index(wide.barrier));
    }
  }
  return std::nullopt;
}

SkipReason check_same_barriers(const Thread& a, const Thread& b) {
  const auto is_same = [](const Instruction& x, const Instruction& y) {
    return x.barrier == y.barrier &&
           (x.execution_scope == Scope::subgroup) == (y.execution_scope == Scope::subgroup);
  };
  for (const Scope shared : {Scope::workgroup, Scope::subgroup}) {
    if (!share_instance(a.placement, b.placement, shared)) continue;
    if (std::ranges::equal(barriers_of(a, shared), barriers_of(b, shared), is_same)) continue;
    return fmt::format(
        "a control barrier is in only part of a {}: P{} and P{} do not meet the same ones in order",
        shared == Scope::subgroup ? "subgroup" : "workgroup", a.number, b.number);
  }
  return std::nullopt;
}

// How many subgroup barriers the thread has before each wider barrier, and after the last.
std::vector<std::size_t> subgroup_barrier_counts(const Thread& thread) {
  std::vector<std::size_t> counts(1);
  for (const Instruction& barrier : barriers_of(thread, Scope::subgroup)) {
    if (barrier.execution_scope == Scope::subgroup) {
      ++counts.back();
    } else {
      counts.push_back(0);
    }
  }
  return counts;
}

BarrierId unused_barrier_id(const Test& test) {
  std::uint32_t unused = 0;
  for (const Thread& thread : test.threads) {
    for (const Instruction& barrier : barriers_of(thread, Scope::subgroup)) {
      unused = std::max<std::uint32_t>(unused, index(barrier.barrier) + 1);
    }
  }
  return BarrierId{unused};
}

// Gives the thread as many subgroup barriers as any other of its workgroup. The added ones order
// nothing: they are bare, and come first in the thread or straight after a wider barrier.
std::vector<Instruction> with_padding_barriers(const Test& test, const Thread& thread) {
  const std::vector<std::size_t> own = subgroup_barrier_counts(thread);
  std::vector<std::size_t> most = own;
  for (const Thread& other : test.threads) {
    if (!share_instance(thread.placement, other.placement, Scope::workgroup)) continue;
    std::ranges::transform(most, subgroup_barrier_counts(other), most.begin(), std::ranges::max);
  }
  std::vector<Instruction> code;
  std::uint32_t id = index(unused_barrier_id(test));
  const auto pad = [&](std::size_t interval) {
    for (std::size_t count = own[interval]; count < most[interval]; ++count) {
      code.push_back({.opcode = Opcode::control_barrier,
                      .scope = Scope::subgroup,
                      .execution_scope = Scope::subgroup,
                      .barrier = BarrierId{id++}});
    }
  };
  pad(0);
  for (std::size_t interval = 0; const Instruction& each : thread.instructions) {
    code.push_back(each);
    if (is_control_barrier(each) && each.execution_scope != Scope::subgroup) pad(++interval);
  }
  return code;
}

// Whether the thread's whole workgroup spells each of its barriers alike.
std::vector<bool> spelt_alike(const Test& test, const Thread& thread) {
  const std::vector<Instruction> own = barriers_of(thread, Scope::subgroup);
  std::vector<bool> is_alike(own.size(), true);
  for (const Thread& other : test.threads) {
    if (!share_instance(thread.placement, other.placement, Scope::workgroup)) continue;
    for (std::size_t nth = 0; const Instruction& theirs : barriers_of(other, Scope::subgroup)) {
      if (theirs.scope != own[nth].scope || theirs.semantics != own[nth].semantics)
        is_alike[nth] = false;
      ++nth;
    }
  }
  return is_alike;
}

// One instruction has one set of semantics. Where the threads disagree, each gets its own as
// memory barriers around a bare control barrier, which synchronise through it just the same.
std::vector<Instruction> with_common_barriers(const Test& test, const Thread& thread) {
  const std::vector<bool> is_alike = spelt_alike(test, thread);
  std::vector<Instruction> code;
  for (std::size_t nth = 0; Instruction each : thread.instructions) {
    if (is_control_barrier(each)) {
      each.execution_scope = std::min(each.execution_scope, Scope::workgroup);
    }
    if (!is_control_barrier(each) || is_alike[nth++]) {
      code.push_back(each);
      continue;
    }
    const Instruction fence{
        .opcode = Opcode::memory_barrier, .scope = each.scope, .semantics = each.semantics};
    each.scope = each.execution_scope;
    each.semantics = {};
    if (fence.semantics.releases()) code.push_back(fence);
    code.push_back(each);
    if (fence.semantics.acquires()) code.push_back(fence);
  }
  return code;
}

void rewrite_threads(Test& test, std::vector<Instruction> (&rewrite)(const Test&, const Thread&)) {
  std::vector<Thread> rewritten = test.threads;
  for (Thread& thread : rewritten) thread.instructions = rewrite(test, thread);
  test.threads = std::move(rewritten);
}

}  // namespace

SkipReason align_control_barriers(Test& test) {
  const auto has_barrier = [](const Thread& thread) {
    return std::ranges::any_of(thread.instructions, is_control_barrier);
  };
  if (std::ranges::none_of(test.threads, has_barrier)) return std::nullopt;

  for (const auto check : {check_within_workgroups, check_same_barriers}) {
    for (const Thread& a : test.threads) {
      for (const Thread& b : test.threads) {
        if (SkipReason reason = check(a, b)) return reason;
      }
    }
  }
  rewrite_threads(test, with_padding_barriers);
  for (const Thread& thread : test.threads) {
    if (test.memory_model != MemoryModel::opencl) break;
    if (std::ranges::count(spelt_alike(test, thread), false) == 0) continue;
    return "the work-items of a kernel differ over a barrier, and in OpenCL their own "
           "fences would not synchronise through it";
  }
  rewrite_threads(test, with_common_barriers);
  return std::nullopt;
}

}  // namespace litmus::generators
