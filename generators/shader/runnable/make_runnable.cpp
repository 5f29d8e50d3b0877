#include <fmt/core.h>

#include <algorithm>

#include "generators/shader/runnable/steering.h"
#include "generators/shader/runnable/steps.h"
#include "litmus/shader_stage.h"
#include "litmus/validate.h"

namespace litmus::generators {
namespace {

bool has_scope(const Instruction& instruction) {
  return instruction.accesses_memory() ? instruction.sharing >= Sharing::coherent
                                       : instruction.opcode == Opcode::memory_barrier;
}

SkipReason check_needs_no_host(const Test& test) {
  if (!test.system_synchronizes_with.empty()) {
    return "ssw needs synchronisation through the API, which one dispatch cannot have";
  }
  for (const Thread& thread : test.threads) {
    if (thread.placement.queue_family != test.threads.front().placement.queue_family) {
      return test.has_devices
                 ? "the threads are on several devices, and one launch has one"
                 : "the threads are in several queue families, and one dispatch has one";
    }
    for (const Instruction& instruction : thread.instructions) {
      if (instruction.opcode == Opcode::available_to_device ||
          instruction.opcode == Opcode::visible_from_device) {
        return "a device-domain operation is an API command, not a shader instruction";
      }
    }
  }
  return std::nullopt;
}

SkipReason check_stage(const Test& test) {
  const StageProperties stage = properties_of(test.stage);
  if (stage.has_workgroups) return std::nullopt;
  for (const Thread& thread : test.threads) {
    if (!stage.has_quads &&
        std::ranges::count(test.threads, thread.placement, &Thread::placement) > 1) {
      return fmt::format("a {} shader cannot choose which invocations share a subgroup",
                         stage.name);
    }
    for (const Instruction& each : thread.instructions) {
      if (each.opcode == Opcode::control_barrier) {
        return fmt::format("a {} shader cannot have a control barrier in uniform control flow",
                           stage.name);
      }
      if (has_scope(each) && each.scope == Scope::workgroup) {
        return fmt::format("a {} shader has no workgroup scope", stage.name);
      }
    }
  }
  return std::nullopt;
}

// Only a kernel can have one.
void drop_relaxed_fences(Test& test) {
  for (Thread& thread : test.threads) {
    std::erase_if(thread.instructions, [](const Instruction& each) {
      return each.opcode == Opcode::memory_barrier && each.semantics.order == Order::relaxed;
    });
  }
}

}  // namespace

Result<Runnable> make_runnable(const Test& test) {
  Runnable runnable{test};
  SkipReason reason = check_needs_no_host(test);
  if (!reason) reason = check_stage(test);
  // On memory that is not shared with other devices, the widest scope is the device's.
  if (test.has_devices) as_one_device(runnable.test);
  drop_relaxed_fences(runnable.test);
  if (!reason) reason = choose_storage_classes(runnable.test, runnable.changes);
  if (!reason) reason = check_value_types(runnable.test);
  if (!reason) reason = steer_round_control_barriers(runnable.test);
  if (!reason) reason = align_control_barriers(runnable.test);
  // A guard could make the threads disagree over their next barrier.
  if (!reason && !has_steering(runnable.test)) guard_assumptions(runnable.test);
  if (!reason) reason = check_spins_within_a_subgroup(runnable.test);
  if (reason) return unsupported(Finding::Stage::plan, *reason);
  return runnable;
}

}  // namespace litmus::generators
