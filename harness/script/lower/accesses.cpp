// Loads and stores that are not atomic, one scalar at a time.
#include "harness/script/lower/context.h"

namespace litmus::script::lowering {
namespace {

using compiler::spirv::has_bit;

// Reads the memory operands that begin at `next`, and moves it past them.
AccessFlags memory_operands(const Inst& in, std::size_t& next, spv::MemoryAccessMask own_half) {
  using enum spv::MemoryAccessMask;
  const std::uint32_t mask = next < in.size() ? in.word(next++) : 0;
  const auto known = Volatile | Aligned | Nontemporal | MakePointerAvailable | MakePointerVisible |
                     NonPrivatePointer;
  if ((mask & ~static_cast<std::uint32_t>(known)) != 0) throw Unsupported(in.disassembly());
  AccessFlags flags{has_bit(mask, NonPrivatePointer), has_bit(mask, Volatile)};
  if (has_bit(mask, Aligned)) ++next;
  for (const auto half : {MakePointerAvailable, MakePointerVisible}) {
    if (!has_bit(mask, half)) continue;
    if (half == own_half) flags.scope = in.id(next);
    ++next;
  }
  return flags;
}

// GLSL450 says on the declaration what the Vulkan model says on the access.
Step access_step(Context& context, Step::Kind kind, const Pointer& pointer, const Leaf& leaf,
                 const AccessFlags& flags) {
  Step step{.kind = kind,
            .bytes = static_cast<std::uint8_t>(leaf.type->bytes),
            .operands = {offset_address(context, pointer.address, leaf.offset)},
            .operation = {.storage = storage_class_of(pointer)}};
  if (pointer.storage == spv::StorageClass::PushConstant) return step;
  context.trailing_fences.clear();
  std::optional<Scope> scope;
  if (flags.scope) {
    scope = scope_of(context, *flags.scope);
  } else if (context.is_glsl450() && pointer.storage == spv::StorageClass::Workgroup) {
    scope = Scope::workgroup;
  } else if (context.is_glsl450() &&
             (pointer.is_coherent || leaf.is_coherent || flags.is_volatile)) {
    scope = Scope::queue_family;
  }
  if (flags.is_non_private) step.operation.sharing = Sharing::non_private;
  if (scope) {
    step.operation.sharing = Sharing::coherent;
    step.operation.scope = step.operation.domain = *scope;
  }
  return step;
}

// Of the scalar that lies `at` into what the pointer points to.
Step indexing_step(Step::Kind kind, const Pointer& pointer, std::uint64_t at) {
  return {.kind = kind,
          .operands = {pointer.address},
          .array = Register(pointer.first + at),
          .length = static_cast<std::uint32_t>(pointer.end - pointer.first - at)};
}

Register load_register(Context& context, const Pointer& pointer, std::uint64_t at) {
  if (pointer.end != 0) {
    return context.code.append_with_result(indexing_step(Step::Kind::get, pointer, at));
  }
  return context.code.append_with_result({.operands = {Register(pointer.first + at)}});
}

void store_register(Context& context, const Pointer& pointer, std::uint64_t at, Register value) {
  if (pointer.end == 0) return context.code.copy(Register(pointer.first + at), value);
  Step step = indexing_step(Step::Kind::set, pointer, at);
  step.operands[1] = value;
  context.code.append(step);
}

Registers load_built_in(Context& context, const Pointer& pointer) {
  Registers all = built_in_scalars(context, pointer.built_in);
  if (pointer.end != 0) return {context.pick(all, pointer.address, uint64_type)};
  if (pointer.first + pointer.pointee->scalars > all.size()) {
    throw Unsupported("the built-in " + name_of(pointer.built_in) + " with this type");
  }
  const auto first = all.begin() + pointer.first;
  return {first, first + pointer.pointee->scalars};
}

void lower_load(Context& context, const Inst& in) {
  const Pointer pointer = context.pointer(in.id(2));
  if (pointer.storage != spv::StorageClass::UniformConstant) {
    std::size_t next = 3;
    const auto flags = memory_operands(in, next, spv::MemoryAccessMask::MakePointerVisible);
    Registers scalars = load(context, pointer, flags);
    // A comparison has no precision of its own, so that of its operands must show here.
    const Type& type = *pointer.pointee;
    if (context.module.annotations().has(in.result(), spv::Decoration::RelaxedPrecision) &&
        type.kind <= Type::Kind::matrix && type.scalar.bits == 32) {
      for (Register& scalar : scalars) scalar = context.code.compute(relax(type.scalar), scalar);
    }
    return context.define(in, std::move(scalars));
  }
  if (pointer.pointee->is_composite()) throw Unsupported("OpLoad of a whole array of descriptors");
  if (pointer.variable != nullptr && pointer.variable->count != 0) {
    for (const Bound& bound : pointer.bounds) context.check(bound);
  }
  context.define(in.result(),
                 {pointer.pointee, Registers(pointer.pointee->scalars, pointer.address),
                  pointer.is_coherent, pointer.variable});
}

void lower_store(Context& context, const Inst& in) {
  const Value value = context.plain(in.id(1));
  if (value.is_coherent && value.type->storage != spv::StorageClass::PhysicalStorageBuffer) {
    throw Unsupported("OpStore of a pointer to what is Coherent");
  }
  std::size_t next = 2;
  store(context, context.pointer(in.id(0)), value.registers,
        memory_operands(in, next, spv::MemoryAccessMask::MakePointerAvailable));
}

// A single set of memory operands applies to both sides.
void lower_copy_memory(Context& context, const Inst& in) {
  std::size_t next = 2;
  const AccessFlags write = memory_operands(in, next, spv::MemoryAccessMask::MakePointerAvailable);
  if (next >= in.size()) next = 2;
  const AccessFlags read = memory_operands(in, next, spv::MemoryAccessMask::MakePointerVisible);
  const Registers scalars = load(context, context.pointer(in.id(1)), read);
  store(context, context.pointer(in.id(0)), scalars, write);
}

}  // namespace

StorageClass storage_class_of(const Pointer& pointer) {
  if (pointer.storage == spv::StorageClass::Workgroup) return StorageClass::workgroup;
  return pointer.storage == spv::StorageClass::Image ? StorageClass::image : StorageClass::buffer;
}

Registers load(Context& context, const Pointer& pointer, const AccessFlags& flags) {
  if (pointer.is_to_descriptors) throw Unsupported("OpLoad of a whole array of descriptors");
  for (const Bound& bound : pointer.bounds) context.check(bound);
  if (pointer.storage == spv::StorageClass::Input) return load_built_in(context, pointer);
  Registers scalars;
  for_each_leaf(*pointer.pointee, [&](const Leaf& leaf) {
    scalars.push_back(pointer.is_in_registers()
                          ? load_register(context, pointer, scalars.size())
                          : context.code.append_with_result(
                                access_step(context, Step::Kind::load, pointer, leaf, flags)));
  });
  return scalars;
}

void store(Context& context, const Pointer& pointer, const Registers& scalars,
           const AccessFlags& flags) {
  if (pointer.storage == spv::StorageClass::Input || pointer.is_to_descriptors ||
      scalars.size() != pointer.pointee->scalars) {
    compiler::spirv::invalid("expected a pointer that the value can be stored through");
  }
  for (const Bound& bound : pointer.bounds) context.check(bound);
  std::size_t at = 0;
  for_each_leaf(*pointer.pointee, [&](const Leaf& leaf) {
    if (pointer.is_in_registers()) {
      store_register(context, pointer, at, scalars[at]);
    } else {
      Step step = access_step(context, Step::Kind::store, pointer, leaf, flags);
      step.operands[1] = scalars[at];
      context.code.append(step);
    }
    ++at;
  });
}

bool lower_access(Context& context, const Inst& in) {
  switch (in.opcode()) {
    case spv::Op::OpLoad: lower_load(context, in); break;
    case spv::Op::OpStore: lower_store(context, in); break;
    case spv::Op::OpCopyMemory: lower_copy_memory(context, in); break;
    default: return false;
  }
  return true;
}

}  // namespace litmus::script::lowering
