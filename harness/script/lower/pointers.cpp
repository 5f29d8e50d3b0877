// Access chains, comparisons of pointers and the lengths of runtime arrays.
#include <fmt/core.h>

#include <algorithm>

#include "harness/script/lower/addresses.h"
#include "harness/script/lower/context.h"
#include "harness/script/lower/paths.h"
#include "litmus/limits.h"

namespace litmus::script::lowering {
namespace {

constexpr std::uint64_t most_measured_bytes = std::uint64_t{1} << 26;

struct Subscript {
  Register value{};
  ScalarType type;
};

// SPIR-V takes every index as signed.
Subscript subscript_of(Context& context, Id id) {
  const ScalarType given{ScalarType::Kind::signed_integer, context.value(id).type->scalar.bits};
  const ScalarType wide{given.kind, std::max<std::uint8_t>(given.bits, 32)};
  return {context.convert(context.scalar(id), given, wide), wide};
}

void enter_member(Context& context, Pointer& pointer, std::uint64_t at) {
  const Type::Member member = pointer.pointee->part(at);
  if (pointer.is_in_memory()) {
    pointer.address = offset_address(context, pointer.address, member.offset);
  } else {
    pointer.first += member.first_scalar;
  }
  pointer.is_coherent = pointer.is_coherent || member.is_coherent;
  pointer.path = member_path(pointer.path, *pointer.pointee, at);
  pointer.pointee = member.type;
}

// Past the last descriptor the pointer is null, and not one into the next variable.
void enter_descriptor(Context& context, Pointer& pointer, const Subscript& at) {
  const Register count = context.code.number(pointer.variable->count);
  pointer.bounds.push_back({at.value, count, pointer.path, at.type.bits});
  const Register distance = context.compute(spv::Op::OpIMul, uint64_type, at.value,
                                            context.code.number(operational::address_of(0)));
  pointer.address = context.code.select(
      context.compute(spv::Op::OpULessThan, uint64_type, at.value, count),
      context.compute(spv::Op::OpIAdd, uint64_type, pointer.address, distance), operational::zero);
  pointer.is_to_descriptors = false;
}

void enter_element(Context& context, Pointer& pointer, const Subscript& at) {
  const Type& whole = *pointer.pointee;
  const auto known = context.code.known(at.value);
  const bool is_sized = whole.kind != Type::Kind::runtime_array;
  const bool is_inside = known && *known < whole.length;
  if (!is_sized && !pointer.is_in_memory()) {
    throw Unsupported("a runtime array in the storage class " + name_of(pointer.storage));
  }
  const auto advance = [&](std::uint64_t stride) {
    const auto function = (is_sized ? element_address : runtime_element_address)(at.type.bits);
    pointer.address =
        context.code.compute(function, pointer.address, at.value, context.code.number(stride));
  };
  if (pointer.is_to_descriptors) {
    enter_descriptor(context, pointer, at);
  } else if (pointer.is_in_memory()) {
    if (at.value != operational::zero) advance(whole.stride);
    if (is_sized && !is_inside) {
      pointer.bounds.push_back(
          {at.value, context.code.number(whole.length), pointer.path, at.type.bits});
    }
  } else if (is_inside) {
    pointer.first += *known * whole.element->scalars;
  } else {
    if (pointer.end == 0) pointer.end = pointer.first + whole.scalars;
    advance(whole.element->scalars);
    pointer.bounds.push_back(
        {at.value, context.code.number(whole.length), pointer.path, at.type.bits});
  }
  pointer.path += known ? fmt::format("[{}]", *known) : "[]";
  pointer.pointee = whole.element;
}

std::uint64_t element_stride(const Type& pointer) {
  return pointer.stride != 0 ? pointer.stride : pointer.element->natural_stride();
}

// The Element operand of OpPtrAccessChain. From a block in an array of descriptors it goes to
// another block.
void step_sideways(Context& context, Pointer& pointer, const Type& type, const Subscript& by) {
  if (by.value == operational::zero) return;
  const bool is_block =
      pointer.storage == spv::StorageClass::StorageBuffer &&
      context.module.annotations().has(pointer.pointee->id, spv::Decoration::Block);
  if (!pointer.is_in_memory() || pointer.is_to_descriptors || is_block) {
    throw Unsupported("OpPtrAccessChain from a block, or outside buffers and workgroup memory");
  }
  pointer.address = context.code.compute(element_address(by.type.bits), pointer.address, by.value,
                                         context.code.number(element_stride(type)));
}

void lower_access_chain(Context& context, const Inst& in, bool has_element) {
  Pointer pointer = context.pointer(in.id(2));
  if (has_element) {
    step_sideways(context, pointer, *context.value(in.id(2)).type, subscript_of(context, in.id(3)));
  }
  for (const std::uint32_t id : in.from(has_element ? 4 : 3)) {
    if (pointer.pointee->has_elements()) {
      enter_element(context, pointer, subscript_of(context, Id{id}));
    } else {
      enter_member(context, pointer, context.constant(Id{id}));
    }
  }
  context.define(in, std::move(pointer));
}

void lower_array_length(Context& context, const Inst& in) {
  const Pointer block = context.pointer(in.id(2));
  if (block.storage == spv::StorageClass::PhysicalStorageBuffer || !block.is_in_memory()) {
    throw Unsupported("OpArrayLength in the storage class " + name_of(block.storage));
  }
  for (const Bound& bound : block.bounds) context.check(bound);
  const Type::Member array = block.pointee->part(in.word(3));
  context.define(in, {by_window(context, block.address, block.variable, [&](std::size_t at) {
                   const bool fits = std::ranges::count(context.memory.views[at].declarations,
                                                        block.pointee, &Declaration::type) != 0;
                   return fits ? length_of_window(context, at, array.offset, array.type->stride)
                               : 0;
                 })});
}

Register pointer_difference(Context& context, const Inst& in) {
  constexpr ScalarType int64_type{ScalarType::Kind::signed_integer, 64};
  const Register bytes = context.compute(spv::Op::OpISub, int64_type, context.scalar(in.id(2)),
                                         context.scalar(in.id(3)));
  const Register stride = context.code.number(element_stride(*context.value(in.id(2)).type));
  return context.convert(context.compute(spv::Op::OpSDiv, int64_type, bytes, stride), int64_type,
                         context.result_type(in).scalar);
}

}  // namespace

Register offset_address(Context& context, Register address, std::uint64_t bytes) {
  return context.compute(spv::Op::OpIAdd, uint64_type, address, context.code.number(bytes));
}

// A buffer that is as long as needed gets one element for each invocation, and then stays so, since
// the shader has been told where it ends.
std::uint64_t length_of_window(Context& context, std::size_t at, std::uint64_t offset,
                               std::uint64_t stride) {
  const operational::Window& window = context.memory.windows[at];
  operational::Object& object = context.objects[index(window.object)];
  if (object.grows) {
    const auto [x, y, z] = context.run.groups;
    const std::uint64_t invocations = std::uint64_t{x} * y * z * context.invocations_in_workgroup();
    if (invocations > most_measured_bytes / stride || offset > most_measured_bytes) {
      throw LimitExceeded(
          fmt::format("a buffer with an element for each invocation would have more than {} bytes; "
                      "lower --groups",
                      most_measured_bytes));
    }
    const std::uint64_t bytes = window.offset + offset + invocations * stride;
    object.bytes.resize(std::max<std::uint64_t>(object.bytes.size(), bytes));
    object.grows = false;
  }
  const std::uint64_t bytes = bytes_in(window, context.objects);
  return (bytes - std::min(bytes, offset)) / stride;
}

Register by_window(Context& context, Register address, const Placed* variable,
                   const std::function<std::uint64_t(std::size_t)>& of_window) {
  const std::size_t first = variable != nullptr ? variable->first : 0;
  const std::size_t count = variable != nullptr ? variable->count : context.memory.windows.size();
  context.code.spend(count);
  Register result = operational::zero;
  for (std::size_t at = first; at < first + count; ++at) {
    const Register is_here = context.compute(spv::Op::OpIEqual, uint64_type, address,
                                             context.code.number(operational::address_of(at)));
    if (is_here == operational::zero) continue;
    result = context.code.select(is_here, context.code.number(of_window(at)), result);
  }
  return result;
}

bool lower_pointer(Context& context, const Inst& in) {
  const auto compare = [&](spv::Op opcode) {
    const Register left = context.scalar(in.id(2));
    context.define(in, {context.compute(opcode, uint64_type, left, context.scalar(in.id(3)))});
  };
  const auto as_unsigned = [](const Type& type) {
    return ScalarType{ScalarType::Kind::unsigned_integer, type.scalar.bits};
  };
  switch (in.opcode()) {
    case spv::Op::OpVariable: context.define(in, declare_local(context, in)); break;
    case spv::Op::OpAccessChain:
    case spv::Op::OpInBoundsAccessChain: lower_access_chain(context, in, false); break;
    case spv::Op::OpPtrAccessChain:
    case spv::Op::OpInBoundsPtrAccessChain: lower_access_chain(context, in, true); break;
    case spv::Op::OpArrayLength: lower_array_length(context, in); break;
    case spv::Op::OpPtrEqual: compare(spv::Op::OpIEqual); break;
    case spv::Op::OpPtrNotEqual: compare(spv::Op::OpINotEqual); break;
    case spv::Op::OpPtrDiff: context.define(in, {pointer_difference(context, in)}); break;
    case spv::Op::OpConvertUToPtr:
    case spv::Op::OpConvertPtrToU:
      context.define(
          in, {context.convert(context.scalar(in.id(2)), as_unsigned(*context.value(in.id(2)).type),
                               as_unsigned(context.result_type(in)))});
      break;
    default: return false;
  }
  return true;
}

}  // namespace litmus::script::lowering
