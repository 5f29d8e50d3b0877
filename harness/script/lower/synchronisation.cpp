// Atomics and barriers.
#include <algorithm>

#include "harness/script/lower/context.h"

namespace litmus::script::lowering {
namespace {

using compiler::spirv::has_bit;

// Vulkan ignores CrossWorkgroupMemory, SubgroupMemory and AtomicCounterMemory, and treats
// SequentiallyConsistent as AcquireRelease.
Semantics semantics_of(Context& context, Id id) {
  using enum spv::MemorySemanticsMask;
  const std::uint32_t bits = context.constant(id);
  const bool acquires = has_bit(bits, Acquire | AcquireRelease | SequentiallyConsistent);
  const bool releases = has_bit(bits, Release | AcquireRelease | SequentiallyConsistent);
  if (!acquires && !releases) return {};
  const auto named = [&](spv::MemorySemanticsMask bit, StorageClass storage) {
    return has_bit(bits, bit) ? StorageClasses{storage} : StorageClasses{};
  };
  return {!releases   ? Order::acquire
          : !acquires ? Order::release
                      : Order::acquire_release,
          named(UniformMemory, StorageClass::buffer) |
              named(WorkgroupMemory, StorageClass::workgroup) |
              named(ImageMemory, StorageClass::image) | named(OutputMemory, StorageClass::output),
          releases && has_bit(bits, MakeAvailable), acquires && has_bit(bits, MakeVisible)};
}

Semantics release_half(const Semantics& semantics) {
  if (!semantics.releases()) return {};
  return {Order::release, semantics.classes, semantics.make_available, false};
}

// At Invocation scope an atomic is atomic for nobody else, so it is plain accesses.
Register perform_alone(Context& context, const Pointer& pointer, const Step& atomic) {
  const AccessFlags flags{.is_non_private = true};
  const bool only_writes = atomic.kind == Step::Kind::store;
  const Register old = only_writes ? operational::zero : load(context, pointer, flags).at(0);
  if (atomic.kind == Step::Kind::load) return old;
  const Label done = context.code.label();
  Register written = atomic.operands[1];
  if (atomic.kind == Step::Kind::update)
    written = context.code.compute(atomic.function, old, written);
  if (atomic.kind == Step::Kind::compare_exchange) {
    context.code.branch(context.compute(spv::Op::OpINotEqual, uint64_type, old, atomic.operands[2]),
                        done);
  }
  store(context, pointer, {written}, flags);
  context.code.bind(done);
  return old;
}

// The scope and the semantics follow the pointer in every atomic instruction.
Register perform_atomic(Context& context, const Inst& in, std::size_t pointer_at, Step step) {
  const Pointer pointer = context.pointer(in.id(pointer_at));
  const std::optional<Scope> scope = scope_of(context, in.id(pointer_at + 1));
  if (!scope || !pointer.is_in_memory()) return perform_alone(context, pointer, step);
  for (const Bound& bound : pointer.bounds) context.check(bound);
  Semantics semantics = semantics_of(context, in.id(pointer_at + 2));
  if (step.kind == Step::Kind::load) semantics = semantics.acquire_half();
  if (step.kind == Step::Kind::store) semantics = release_half(semantics);
  step.bytes = pointer.pointee->bytes;
  step.operands[0] = pointer.address;
  step.operation = {.storage = storage_class_of(pointer),
                    .sharing = Sharing::atomic,
                    .scope = *scope,
                    .domain = *scope,
                    .semantics = semantics};
  context.trailing_fences.clear();
  if (step.kind != Step::Kind::store) step.result = context.code.variable();
  context.code.append(step);
  return step.result;
}

bool lower_update(Context& context, const Inst& in) {
  if (!in.name().starts_with("OpAtomic") || in.size() < 5) return false;
  const ScalarType type = context.result_type(in).scalar;
  const std::optional<Update> update = atomic_update(in.opcode(), type);
  if (!update) return false;
  Register operand = in.size() > 5 ? context.scalar(in.id(5)) : context.code.number(1);
  if (update->negates) operand = context.compute(spv::Op::OpSNegate, type, operand);
  context.define(in, {perform_atomic(context, in, 2,
                                     {.kind = Step::Kind::update,
                                      .commutes = update->commutes,
                                      .operands = {operational::zero, operand},
                                      .function = update->function})});
  return true;
}

// With no scope or no storage class it orders nothing, and has no semantics.
Step fence_of(Context& context, Id scope_id, Id semantics_id) {
  Step fence{.kind = Step::Kind::fence};
  const std::optional<Scope> scope = scope_of(context, scope_id);
  const Semantics semantics = semantics_of(context, semantics_id);
  fence.operation.scope = fence.operation.domain = scope.value_or(Scope::subgroup);
  if (scope && !semantics.classes.empty()) fence.operation.semantics = semantics;
  return fence;
}

void append_fence(Context& context, const Step& fence) {
  if (fence.operation.semantics.order == Order::relaxed) return;
  context.code.append(fence);
  if (std::ranges::count(context.trailing_fences, fence) == 0) {
    context.trailing_fences.push_back(fence);
  }
}

Scalar mix_laps(std::uint32_t, const Scalar& outer, const Scalar& inner, const Scalar&) {
  return {outer.bits * 0x9e3779b97f4a7c15 + inner.bits, outer.error + inner.error};
}

// Invocations that meet at a workgroup barrier have gone round each loop equally often since they
// last met. Counting from there, and not from the start, lets a spin repeat its state.
void lower_control_barrier(Context& context, const Inst& in) {
  Step barrier = fence_of(context, in.id(1), in.id(2));
  const std::optional<Scope> execution = scope_of(context, in.id(0));
  if (!execution) return append_fence(context, barrier);
  if (*execution > Scope::workgroup)
    throw Unsupported("an OpControlBarrier wider than a workgroup");
  barrier.kind = Step::Kind::barrier;
  barrier.operation.execution_scope = *execution;
  barrier.operation.barrier = BarrierId{context.barriers++};
  const bool can_diverge = *execution == Scope::workgroup && context.invocations_in_workgroup() > 1;
  const std::span<const Loop> loops = can_diverge ? context.loops : std::span<const Loop>();
  Register& instance = barrier.operands[0];
  for (const Loop& loop : loops) {
    instance = instance == operational::zero
                   ? loop.laps
                   : context.code.compute({mix_laps}, instance, loop.laps);
  }
  context.has_barrier_in_loop |= !loops.empty();
  if (!loops.empty() && context.laps == Laps::capped) {
    // This asks only that the count be exact.
    context.code.append({.kind = Step::Kind::check,
                         .operands = {instance, context.code.number(~std::uint64_t{0})}});
  }
  context.code.append(barrier);
  for (const Loop& loop : loops) context.code.copy(loop.laps, operational::zero);
  // Under GLSL450, as in `memoryBarrierBuffer(); barrier();`, they order both sides of it.
  if (!context.is_glsl450()) context.trailing_fences.clear();
  for (const Step& fence : context.trailing_fences) context.code.append(fence);
}

}  // namespace

std::optional<Scope> scope_of(Context& context, Id scope) {
  switch (static_cast<spv::Scope>(context.constant(scope))) {
    case spv::Scope::Invocation: return std::nullopt;
    case spv::Scope::Subgroup: context.uses_subgroups = true; return Scope::subgroup;
    case spv::Scope::Workgroup: return Scope::workgroup;
    case spv::Scope::QueueFamily: return Scope::queue_family;
    case spv::Scope::CrossDevice:
    case spv::Scope::Device: return Scope::device;
    case spv::Scope::ShaderCallKHR: throw Unsupported("the scope ShaderCallKHR");
    default: compiler::spirv::invalid("expected a scope");
  }
}

bool lower_synchronisation(Context& context, const Inst& in) {
  switch (in.opcode()) {
    case spv::Op::OpAtomicLoad:
      context.define(in, {perform_atomic(context, in, 2, {.kind = Step::Kind::load})});
      break;
    case spv::Op::OpAtomicStore:
      perform_atomic(
          context, in, 0,
          {.kind = Step::Kind::store, .operands = {operational::zero, context.scalar(in.id(3))}});
      break;
    case spv::Op::OpAtomicCompareExchange: {
      const Step step{
          .kind = Step::Kind::compare_exchange,
          .operands = {operational::zero, context.scalar(in.id(6)), context.scalar(in.id(7))},
          .unequal = semantics_of(context, in.id(5)).acquire_half()};
      context.define(in, {perform_atomic(context, in, 2, step)});
      break;
    }
    case spv::Op::OpMemoryBarrier:
      append_fence(context, fence_of(context, in.id(0), in.id(1)));
      break;
    case spv::Op::OpControlBarrier: lower_control_barrier(context, in); break;
    default: return lower_update(context, in);
  }
  return true;
}

}  // namespace litmus::script::lowering
