#include <algorithm>

#include "generators/shader/emit.h"
#include "generators/shader/runnable/steps.h"

namespace litmus::generators {
namespace {

bool has_scope(const Instruction& instruction) {
  return instruction.accesses_memory() ? instruction.sharing >= Sharing::coherent
                                       : instruction.opcode == Opcode::memory_barrier;
}

void refuse_what_needs_the_host(const Test& test) {
  if (!test.system_synchronizes_with.empty()) {
    throw Unsupported("ssw needs synchronisation through the API, which one dispatch cannot have");
  }
  for (const Thread& thread : test.threads) {
    if (thread.placement.queue_family != test.threads.front().placement.queue_family) {
      throw Unsupported("the threads are in several queue families, and one dispatch has one");
    }
    for (const Instruction& instruction : thread.instructions) {
      if (instruction.opcode == Opcode::available_to_device ||
          instruction.opcode == Opcode::visible_from_device) {
        throw Unsupported("a device-domain operation is an API command, not a shader instruction");
      }
    }
  }
}

void refuse_what_the_stage_lacks(const Test& test, const Thread& thread) {
  const bool is_fragment = test.stage == ShaderStage::fragment;
  for (const Instruction& instruction : thread.instructions) {
    if (is_fragment && instruction.opcode == Opcode::control_barrier) {
      throw Unsupported("a fragment shader cannot have a control barrier in uniform control flow");
    }
    if (is_fragment && has_scope(instruction) && instruction.scope == Scope::workgroup) {
      throw Unsupported("a fragment shader has no workgroup scope");
    }
    if (!is_fragment && instruction.opcode == Opcode::demote) {
      throw Unsupported("only a fragment shader can demote");
    }
  }
}

// Vulkan refuses the parts of memory semantics that order nothing, so they are left out.
Semantics effective_semantics(const Instruction& instruction) {
  const Semantics& given = instruction.semantics;
  const bool acquires = given.acquires() && instruction.opcode != Opcode::store;
  const bool releases = given.releases() && instruction.opcode != Opcode::load;
  if (given.classes.empty() || (!acquires && !releases)) return {};
  return {.order = !acquires  ? Order::release
                   : releases ? Order::acquire_release
                              : Order::acquire,
          .classes = given.classes,
          .make_available = given.make_available && releases,
          .make_visible = given.make_visible && acquires};
}

void drop_idle_semantics(Test& test) {
  for (Thread& thread : test.threads) {
    for (Instruction& each : thread.instructions) {
      if (test.memory_model != MemoryModel::opencl) each.semantics = effective_semantics(each);
    }
    std::erase_if(thread.instructions, [](const Instruction& each) {
      return each.opcode == Opcode::memory_barrier && each.semantics.order == Order::relaxed;
    });
  }
}

}  // namespace

Runnable make_runnable(const Test& test) {
  refuse_what_needs_the_host(test);
  for (const Thread& thread : test.threads) refuse_what_the_stage_lacks(test, thread);

  Test runnable = test;
  drop_idle_semantics(runnable);
  std::vector<std::string> changes = choose_storage_classes(runnable);
  unroll_around_control_barriers(runnable);
  align_control_barriers(runnable);
  guard_assumptions(runnable);
  refuse_spins_within_a_subgroup(runnable);
  return {std::move(runnable), std::move(changes)};
}

}  // namespace litmus::generators
