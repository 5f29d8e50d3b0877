// Atomics, barriers and helper invocations.
#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <ranges>

#include "compiler/ir/effects.h"
#include "compiler/spirv/context.h"

namespace litmus::compiler::spirv {
namespace {

using SemanticsMask = spv::MemorySemanticsMask;

// Vulkan ignores CrossWorkgroupMemory, SubgroupMemory and AtomicCounterMemory. In a kernel the
// first is how global memory is named.
Modes translate_modes(const Context& context, Word bits) {
  const bool in_kernel = context.shader.is_kernel();
  const auto when = [&](SemanticsMask bit, Modes modes) {
    return has_bit(bits, bit) ? modes : Modes::none;
  };
  return when(in_kernel ? SemanticsMask::CrossWorkgroupMemory : SemanticsMask::UniformMemory,
              Modes::buffer) |
         when(SemanticsMask::WorkgroupMemory, Modes::shared) |
         when(SemanticsMask::ImageMemory, Modes::image);
}

Semantics translate_semantics(const Context& context, Word bits) {
  using enum SemanticsMask;
  if (has_bit(bits, OutputMemory)) unsupported("OutputMemory in memory semantics");
  const Word orders =
      bits & static_cast<Word>(Acquire | Release | AcquireRelease | SequentiallyConsistent);
  if (std::popcount(orders) > 1) invalid("expected at most one order in memory semantics");
  const auto known = UniformMemory | SubgroupMemory | WorkgroupMemory | CrossWorkgroupMemory |
                     AtomicCounterMemory | ImageMemory | MakeAvailable | MakeVisible | Volatile;
  if (const Word others = bits & ~orders & ~static_cast<Word>(known); others != 0) {
    unsupported(fmt::format("the memory semantics {:#x}", others));
  }
  const bool sequential = has_bit(bits, SemanticsMask::SequentiallyConsistent);
  const bool both = sequential || has_bit(bits, SemanticsMask::AcquireRelease);
  Semantics semantics{.acquire = both || has_bit(bits, SemanticsMask::Acquire),
                      .release = both || has_bit(bits, SemanticsMask::Release),
                      .sequential = sequential && context.shader.is_kernel()};
  if (!semantics.orders()) return {};
  const bool implied = context.shader.is_kernel();
  semantics.make_available =
      semantics.release && (implied || has_bit(bits, SemanticsMask::MakeAvailable));
  semantics.make_visible =
      semantics.acquire && (implied || has_bit(bits, SemanticsMask::MakeVisible));
  semantics.modes = translate_modes(context, bits);
  return semantics;
}

// The scope and the semantics follow the pointer in every atomic instruction.
Instruction atomic_access(Context& context, Op op, const Inst& in, std::size_t pointer_at) {
  const Value& pointer = context.value(in.id(pointer_at));
  if (context.pointee(pointer).words != 1) unsupported("atomics wider than 32 bits");
  const Word bits = context.constant(in.id(pointer_at + 2));
  return qualified(context,
                   {.op = op,
                    .operands = address_of(context, pointer),
                    .sharing = Sharing::atomic,
                    .scope = translate_scope(context, in.id(pointer_at + 1)),
                    .semantics = translate_semantics(context, bits),
                    .is_volatile = has_bit(bits, SemanticsMask::Volatile)},
                   pointer.type->storage, pointer.qualifiers);
}

void translate_atomic_store(Context& context, const Inst& in, Operand value) {
  Instruction store = atomic_access(context, Op::store, in, 0);
  store.operands.push_back(value);
  context.builder.keep(std::move(store));
}

std::optional<AtomicOp> atomic_operation(spv::Op opcode) {
  switch (opcode) {
    case spv::Op::OpAtomicIIncrement:
    case spv::Op::OpAtomicIAdd: return AtomicOp::add;
    case spv::Op::OpAtomicIDecrement:
    case spv::Op::OpAtomicISub: return AtomicOp::sub;
    case spv::Op::OpAtomicAnd: return AtomicOp::bit_and;
    case spv::Op::OpAtomicOr: return AtomicOp::bit_or;
    case spv::Op::OpAtomicXor: return AtomicOp::bit_xor;
    case spv::Op::OpAtomicUMin: return AtomicOp::umin;
    case spv::Op::OpAtomicUMax: return AtomicOp::umax;
    case spv::Op::OpAtomicSMin: return AtomicOp::smin;
    case spv::Op::OpAtomicSMax: return AtomicOp::smax;
    case spv::Op::OpAtomicFlagTestAndSet:
    case spv::Op::OpAtomicExchange: return AtomicOp::exchange;
    case spv::Op::OpAtomicCompareExchangeWeak:
    case spv::Op::OpAtomicCompareExchange: return AtomicOp::compare_exchange;
    default: return std::nullopt;
  }
}

void translate_read_modify_write(Context& context, const Inst& in, AtomicOp operation) {
  Instruction atomic = atomic_access(context, Op::atomic, in, 2);
  atomic.atomic = operation;
  if (operation == AtomicOp::compare_exchange) {
    atomic.unequal = translate_semantics(context, context.constant(in.id(5)));
    if (atomic.unequal.release && !atomic.unequal.sequential) {
      invalid("expected no release in a compare-exchange's Unequal semantics");
    }
    atomic.operands.push_back(context.word(in.id(6)));
    atomic.operands.push_back(context.word(in.id(7)));
  } else {
    atomic.operands.push_back(in.size() > 5 ? context.word(in.id(5)) : Operand(1));
  }
  const Operand old = context.builder.append(std::move(atomic), 1)[0];
  const bool is_flag = in.opcode() == spv::Op::OpAtomicFlagTestAndSet;
  context.define(in, {is_flag ? context.emit(Op::not_equal, old, 0) : old});
}

// The memory barriers that end the block so far, apart from what concerns no other invocation.
std::vector<Instruction> trailing_fences(Context& context) {
  std::vector<Instruction> fences;
  const std::vector<Instruction>& code = context.builder.block().instructions;
  for (const Instruction& in : std::views::reverse(code)) {
    const bool is_local = is_access(in) && modes_of(context.shader, in) == Modes::none;
    if (is_pure(in) || is_local) continue;
    if (in.op != Op::barrier || in.execution != Scope::invocation) break;
    if (std::ranges::count(fences, in) == 0) fences.insert(fences.begin(), in);
  }
  return fences;
}

void translate_barrier(Context& context, Scope execution, Id scope, Id semantics) {
  Instruction barrier = fence(translate_scope(context, scope),
                              translate_semantics(context, context.constant(semantics)));
  const bool orders_nothing =
      barrier.semantics.modes == Modes::none && !barrier.semantics.sequential;
  if (barrier.scope == Scope::invocation || orders_nothing) barrier = fence(Scope::invocation, {});
  if (execution > Scope::workgroup) unsupported("a control barrier wider than a workgroup");
  barrier.execution = execution;
  // Under GLSL450, as in `memoryBarrierBuffer(); barrier();`, they order both sides of it.
  const bool repeats_fences =
      context.shader.memory_model == MemoryModel::glsl450 && execution != Scope::invocation;
  const std::vector<Instruction> repeated =
      repeats_fences ? trailing_fences(context) : std::vector<Instruction>{};
  if (barrier.semantics.orders() || execution != Scope::invocation) context.builder.keep(barrier);
  for (const Instruction& each : repeated) context.builder.keep(each);
}

}  // namespace

Scope translate_scope(const Context& context, Id scope) {
  const Word number = context.constant(scope);
  switch (static_cast<spv::Scope>(number)) {
    case spv::Scope::Invocation: return Scope::invocation;
    case spv::Scope::Subgroup: return Scope::subgroup;
    case spv::Scope::Workgroup: return Scope::workgroup;
    case spv::Scope::QueueFamily: return Scope::queue_family;
    case spv::Scope::CrossDevice:
    case spv::Scope::Device: return Scope::device;
    case spv::Scope::ShaderCallKHR: unsupported("the scope ShaderCallKHR");
    default: invalid(fmt::format("expected a scope, not {}", number));
  }
}

bool translate_synchronisation(Context& context, const Inst& in) {
  if (const auto operation = atomic_operation(in.opcode())) {
    translate_read_modify_write(context, in, *operation);
    return true;
  }
  switch (in.opcode()) {
    case spv::Op::OpAtomicLoad:
      context.define(in, context.builder.append(atomic_access(context, Op::load, in, 2), 1));
      break;
    case spv::Op::OpAtomicStore:
      translate_atomic_store(context, in, context.index(in.id(3)));
      break;
    case spv::Op::OpAtomicFlagClear: translate_atomic_store(context, in, 0); break;
    case spv::Op::OpMemoryBarrier:
      translate_barrier(context, Scope::invocation, in.id(0), in.id(1));
      break;
    case spv::Op::OpControlBarrier:
      translate_barrier(context, translate_scope(context, in.id(0)), in.id(1), in.id(2));
      break;
    case spv::Op::OpDemoteToHelperInvocation: context.builder.keep({.op = Op::demote}); break;
    case spv::Op::OpIsHelperInvocationEXT: context.define(in, {context.emit(Op::is_helper)}); break;
    default: return false;
  }
  return true;
}

}  // namespace litmus::compiler::spirv
