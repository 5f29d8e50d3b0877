#include <fmt/format.h>

#include <algorithm>

#include "generators/shader/emit.h"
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

void refuse_barriers_across_workgroups(const Thread& a, const Thread& b) {
  for (const Instruction& wide : barriers_of(a, Scope::queue_family)) {
    if (std::ranges::count(barriers_of(b, Scope::subgroup), wide.barrier, &Instruction::barrier)) {
      throw Unsupported(fmt::format("control barrier {} spans workgroups, and a shader's cannot",
                                    index(wide.barrier)));
    }
  }
}

void refuse_partial_barriers(const Thread& a, const Thread& b, Scope shared) {
  const auto is_same = [](const Instruction& x, const Instruction& y) {
    return x.barrier == y.barrier &&
           (x.execution_scope == Scope::subgroup) == (y.execution_scope == Scope::subgroup);
  };
  if (std::ranges::equal(barriers_of(a, shared), barriers_of(b, shared), is_same)) return;
  throw Unsupported(fmt::format(
      "a control barrier is in only part of a {}: P{} and P{} do not meet the same ones in order",
      shared == Scope::subgroup ? "subgroup" : "workgroup", a.number, b.number));
}

bool is_spelt_alike_by_all(const Test& test, const Thread& thread, const Instruction& barrier) {
  const Scope gathers = std::min(barrier.execution_scope, Scope::workgroup);
  const auto differs = [&](const Instruction& other) {
    return is_control_barrier(other) && other.barrier == barrier.barrier &&
           (other.scope != barrier.scope || other.semantics != barrier.semantics);
  };
  return std::ranges::none_of(test.threads, [&](const Thread& other) {
    return share_instance(thread.placement, other.placement, gathers) &&
           std::ranges::any_of(other.instructions, differs);
  });
}

// One instruction has one set of semantics. Where the threads disagree, each gets its own as
// memory barriers around a bare control barrier, which synchronise through it just the same.
std::vector<Instruction> with_common_barriers(const Test& test, const Thread& thread) {
  std::vector<Instruction> code;
  for (Instruction each : thread.instructions) {
    if (is_control_barrier(each)) {
      each.execution_scope = std::min(each.execution_scope, Scope::workgroup);
    }
    if (!is_control_barrier(each) || is_spelt_alike_by_all(test, thread, each)) {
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

}  // namespace

void align_control_barriers(Test& test) {
  const auto has_barrier = [](const Thread& thread) {
    return std::ranges::any_of(thread.instructions, is_control_barrier);
  };
  if (std::ranges::none_of(test.threads, has_barrier)) return;

  for (const Thread& a : test.threads) {
    for (const Thread& b : test.threads) {
      if (!share_instance(a.placement, b.placement, Scope::workgroup)) {
        refuse_barriers_across_workgroups(a, b);
      }
    }
  }
  std::vector<Thread> aligned = test.threads;
  for (Thread& a : aligned) {
    for (const Thread& b : test.threads) {
      for (const Scope shared : {Scope::workgroup, Scope::subgroup}) {
        if (share_instance(a.placement, b.placement, shared)) refuse_partial_barriers(a, b, shared);
      }
    }
    a.instructions = with_common_barriers(test, a);
  }
  test.threads = std::move(aligned);
}

}  // namespace litmus::generators
