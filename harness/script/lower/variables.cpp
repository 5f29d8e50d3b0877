// Function and Private variables are registers, and all others but built-ins are windows.
#include <fmt/core.h>

#include "harness/script/lower/context.h"

namespace litmus::script::lowering {
namespace {

Pointer pointer_to_variable(Context& context, const Inst& variable) {
  return {.pointee = context.result_type(variable).element,
          .storage = static_cast<spv::StorageClass>(variable.word(2)),
          .is_coherent = context.module.annotations().is_coherent(variable.result()),
          .path = name_of_id(context.run.shader, context.module, variable.result())};
}

Registers initial_scalars(Context& context, const Inst& variable) {
  if (variable.size() > 3) return context.scalars(variable.id(3));
  const std::uint64_t count = context.result_type(variable).element->scalars;
  context.code.spend(count);
  return Registers(count, context.code.constant(undefined));
}

Pointer allocate_registers(Context& context, const Inst& variable, const Registers& initial) {
  Pointer pointer = pointer_to_variable(context, variable);
  for (const Register& each : initial) {
    const Register made = context.code.variable(context.code.initial(each));
    if (&each == initial.data()) pointer.first = index(made);
  }
  return pointer;
}

}  // namespace

Pointer declare_global(Context& context, const Inst& variable) {
  Pointer pointer = pointer_to_variable(context, variable);
  switch (pointer.storage) {
    case spv::StorageClass::Private:
      return allocate_registers(context, variable, initial_scalars(context, variable));
    case spv::StorageClass::Input: {
      const auto which =
          context.module.annotations().find(variable.result(), spv::Decoration::BuiltIn);
      if (!which) throw Unsupported("an Input variable that is not a built-in");
      pointer.built_in = static_cast<spv::BuiltIn>(*which);
      return pointer;
    }
    case spv::StorageClass::Workgroup:
    case spv::StorageClass::PushConstant:
    case spv::StorageClass::Uniform:
    case spv::StorageClass::UniformConstant:
    case spv::StorageClass::StorageBuffer: break;
    default: throw Unsupported("the storage class " + name_of(pointer.storage));
  }
  const Placed& placed = context.memory.variables.at(variable.result());
  // A sampler or a sampled image is refused at the instruction that uses it.
  if (placed.count == 0 && pointer.storage != spv::StorageClass::UniformConstant) {
    throw Unsupported(fmt::format("{}, to which the launch binds no buffer", pointer.path));
  }
  pointer.variable = &placed;
  pointer.path = placed.name;
  pointer.address = context.code.number(operational::address_of(placed.first));
  pointer.is_to_descriptors =
      pointer.pointee->is_array() &&
      context.module.annotations().has(variable.result(), spv::Decoration::Binding);
  return pointer;
}

// Only in a loop can a call come again, and find what the last one left.
Pointer declare_local(Context& context, const Inst& variable) {
  const Registers initial = initial_scalars(context, variable);
  Pointer pointer = allocate_registers(context, variable, initial);
  if (!context.loops.empty() &&
      !context.module.annotations().has(variable.result(), spv::Decoration::NonWritable)) {
    store(context, pointer, initial, {});
  }
  return pointer;
}

}  // namespace litmus::script::lowering
