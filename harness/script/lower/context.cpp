#include "harness/script/lower/context.h"

namespace litmus::script::lowering {

Context::Context(const Run& its_run, const SpirvModule& its_module, const MemoryMap& its_memory,
                 std::vector<operational::Object>& its_objects, const EntryPoint& its_entry)
    : run(its_run),
      module(its_module),
      memory(its_memory),
      objects(its_objects),
      entry(its_entry),
      workgroup_size(entry.workgroup_size.value()) {
  for (std::size_t at = 0; at < module.instructions().size(); ++at) origins.push_back({at});
}

// What lies outside the functions is lowered when first used, and takes no step.
const Value& Context::value(Id id) {
  if (!values_.contains(id)) define(id, global_value(id));
  const Value& found = values_.at(id);
  code.spend(1 + found.registers.size());
  return found;
}

Value Context::global_value(Id id) {
  const Inst& in = module.definition(id);
  if (const Constant* known = module.constant(id)) {
    Value result{known->type};
    for (const Scalar& each : known->scalars) result.registers.push_back(code.constant(each));
    return result;
  }
  if (in.opcode() != spv::Op::OpVariable) throw Unsupported(in.disassembly());
  return {.type = &result_type(in), .pointer = declare_global(*this, in)};
}

Value Context::plain(Id id) {
  const Value& found = value(id);
  if (!found.pointer) return found;
  const Pointer& to = *found.pointer;
  if (!to.is_in_memory() || to.storage == spv::StorageClass::UniformConstant ||
      to.is_to_descriptors) {
    throw Unsupported("a variable pointer into the storage class " + name_of(to.storage));
  }
  if (to.pointee != found.type->element) throw Unsupported("a variable pointer into a matrix");
  // Only a physical pointer may be out of bounds so long as nothing is accessed through it.
  if (to.storage != spv::StorageClass::PhysicalStorageBuffer) {
    for (const Bound& bound : to.bounds) check(bound);
  }
  return {found.type, {to.address}, to.is_coherent && to.storage != spv::StorageClass::Workgroup};
}

Pointer Context::pointer(Id id) {
  const Value& found = value(id);
  if (found.pointer) return *found.pointer;
  if (found.type->kind != Type::Kind::pointer || found.type->element == nullptr) {
    compiler::spirv::invalid("expected a pointer");
  }
  Pointer result{.pointee = found.type->element,
                 .storage = found.type->storage,
                 .address = found.registers.at(0),
                 .is_coherent = found.is_coherent,
                 .path = module.annotations().name(found.type->element->id)};
  if (!result.is_in_memory()) {
    throw Unsupported("a variable pointer into the storage class " + name_of(result.storage));
  }
  if (result.path.empty()) result.path = name_of_id(run.shader, module, id);
  return result;
}

std::uint64_t Context::constant(Id id) {
  const auto bits = code.known(scalar(id));
  if (!bits) throw Unsupported("a scope, semantics or cluster size that is not a constant");
  return *bits;
}

void Context::define(Id id, Value value) {
  if (!value.pointer && value.registers.size() != value.type->scalars) {
    throw Unsupported(module.definition(id).name() + " on values of this type");
  }
  code.spend(4 * value.registers.size());
  values_[id] = std::move(value);
}

void Context::define(const Inst& in, Registers registers) {
  define(in.result(), {&result_type(in), std::move(registers)});
}

void Context::define(const Inst& in, Pointer pointer) {
  code.spend(pointer.path.size() / 4 + 16 * pointer.bounds.size());
  define(in.result(), {.type = &result_type(in), .pointer = std::move(pointer)});
}

void Context::move_to(const Inst& in) {
  code.spend(4 + in.size());
  code.set_origin(module.index_of(in));
}

void Context::check(const Bound& bound) {
  const auto at = code.known(bound.index);
  const auto length = code.known(bound.bound);
  if (at && length && *at < *length) return;
  const std::uint32_t origin = code.origin();
  origins.push_back({instruction(), bound.indexed});
  code.set_origin(origins.size() - 1);
  code.append({.kind = Step::Kind::check,
               .bytes = static_cast<std::uint8_t>(bound.index_bits / 8),
               .operands = {bound.index, bound.bound}});
  code.set_origin(origin);
}

Register Context::compute(spv::Op opcode, ScalarType type, Register a, Register b) {
  if (opcode == spv::Op::OpIAdd && (a == operational::zero || b == operational::zero)) {
    return a == operational::zero ? b : a;
  }
  return code.compute(scalar_function(opcode, type), a, b);
}

Register Context::convert(Register number, ScalarType from, ScalarType to) {
  return from == to ? number : code.compute(conversion(from, to), number);
}

Register Context::pick(std::span<const Register> options, Register index, ScalarType index_type) {
  Register result = options.front();
  for (std::size_t at = 1; at < options.size(); ++at) {
    result = code.select(compute(spv::Op::OpIEqual, index_type, index, code.number(at)),
                         options[at], result);
  }
  return result;
}

}  // namespace litmus::script::lowering
