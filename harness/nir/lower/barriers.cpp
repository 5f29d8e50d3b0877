// The `barrier` intrinsic.
#include <fmt/core.h>

#include <algorithm>

#include "harness/nir/drivers/rules.h"
#include "harness/nir/lower/module_reads.h"

namespace litmus::nir {
namespace {

using operational::Step;

std::optional<Scope> read_scope(Builder& builder, std::string_view attribute) {
  const std::string_view name = builder.attribute(attribute).value_or("");
  if (name == "NONE" || name == "INVOCATION") return std::nullopt;
  if (name == "SUBGROUP") return Scope::subgroup;
  if (name == "WORKGROUP") return Scope::workgroup;
  if (name == "QUEUE_FAMILY") return Scope::queue_family;
  if (name != "DEVICE") builder.refuse(fmt::format("unknown {} `{}`", attribute, name));
  return Scope::device;
}

void read_semantics(Builder& builder, Barrier& barrier) {
  for (const std::string_view word : split_flags(builder.attribute("mem_semantics").value_or(""))) {
    if (word == "ACQ") {
      barrier.acquires = true;
    } else if (word == "REL") {
      barrier.releases = true;
    } else if (word == "AVAILABLE") {
      barrier.makes_available = true;
    } else if (word == "VISIBLE") {
      barrier.makes_visible = true;
    } else if (word != "NONE") {
      builder.refuse(fmt::format("unknown semantics `{}`", word));
    }
  }
}

Modes read_modes(Builder& builder) {
  // No invocation can write any of these for another to read.
  constexpr std::string_view idle[] = {"0", "uniform", "ubo", "shader_out", "task_payload"};
  Modes modes;
  for (const std::string_view word : split_flags(builder.attribute("mem_modes").value_or(""))) {
    if (word == "ssbo") {
      modes.ssbo = true;
    } else if (word == "global") {
      modes.global = true;
    } else if (word == "image") {
      modes.image = true;
    } else if (word == "shared") {
      modes.shared = true;
    } else if (std::ranges::count(idle, word) == 0) {
      builder.refuse(fmt::format("unknown memory mode `{}`", word));
    }
  }
  return modes;
}

}  // namespace

void Builder::lower_barrier() {
  Barrier barrier{.execution = read_scope(*this, "execution_scope"),
                  .memory = read_scope(*this, "memory_scope"),
                  .modes = read_modes(*this)};
  read_semantics(*this, barrier);
  if (barrier.execution > Scope::workgroup) refuse("a barrier gathers more than a workgroup");
  // OpenCL has no availability or visibility apart from its releases and acquires.
  if (dispatch.memory_model == MemoryModel::opencl) {
    barrier.makes_available = barrier.releases;
    barrier.makes_visible = barrier.acquires;
  }

  // A pass may let one elected lane do the atomics of all. That rests on a barrier's acting for
  // every lane that comes to it together. A litmus test's threads share no code, and like other
  // shaders it is quicker to search without this.
  if (!merges_atomics_) {
    merges_atomics_ =
        busy == Busy::many &&
        (dispatch.workgroup_size.count() > 1 || dispatch.stage != ShaderStage::compute) &&
        (uses("elect") || uses("elect_any_ir3") || uses("shared_append_amd") ||
         uses("shared_consume_amd"));
  }
  const auto pool_if = [&](bool is_needed) {
    if (!is_needed || !*merges_atomics_ || !barrier.memory || barrier.classes().empty()) return;
    synchronise(Scope::subgroup, Scope::subgroup, {Order::acquire_release, barrier.classes()});
  };
  const bool pools_itself = barrier.execution && barrier.acquires && barrier.releases;
  pool_if(barrier.releases && !pools_itself);
  if (form == Form::final) {
    rules_->barrier(barrier);
  } else {
    rules_->Rules::barrier(barrier);
  }
  pool_if(barrier.acquires && !pools_itself);
}

// Invocations that meet at a workgroup barrier have gone round each loop equally often since they
// last met. Counting from there, and not from the start, lets a spin repeat its state.
void Builder::synchronise(std::optional<Scope> execution, Scope scope, Semantics semantics) {
  Step step{.kind = Step::Kind::fence,
            .operation = {.scope = scope, .domain = scope, .semantics = semantics}};
  if (!execution) {
    if (semantics.order == Order::relaxed && semantics.classes.empty()) return;
    code.append(step);
    if (std::ranges::count(trailing_fences_, step) == 0) trailing_fences_.push_back(step);
    return;
  }
  step.kind = Step::Kind::barrier;
  step.operation.execution_scope = *execution;
  step.operation.barrier = BarrierId{barriers_++};
  const bool can_diverge = *execution == Scope::workgroup && dispatch.workgroup_size.count() > 1;
  const std::span<const Loop> loops = can_diverge ? loops_ : std::span<const Loop>();
  for (const Loop& loop : loops) {
    step.operands[0] = add(multiply(step.operands[0], 0x9e3779b97f4a7c15, 64), loop.laps, 64);
  }
  code.append(step);
  for (const Loop& loop : loops) code.copy(loop.laps, operational::zero);
  // Under GLSL450, as in `memoryBarrierBuffer(); barrier();`, they order both sides of it.
  if (!trailing_fences_.empty() && !is_glsl450(dispatch.spirv)) trailing_fences_.clear();
  for (const Step& fence : trailing_fences_) code.append(fence);
}

}  // namespace litmus::nir
