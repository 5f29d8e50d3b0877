// Access chains and casts. A cast keeps the variable, so a Generic pointer has the storage class
// that it was cast from.
#include "compiler/spirv/context.h"

namespace litmus::compiler::spirv {
namespace {

void follow_access_chain(Context& context, const Inst& in, bool has_element) {
  Value pointer = context.value(in.id(2));
  const Type* type = &context.pointee(pointer);
  Operand& offset = pointer.words.back();
  const auto advance = [&](Operand count, Word stride) {
    offset = context.emit(Op::add, offset, context.emit(Op::mul, count, stride));
  };

  if (has_element) {
    if (type->kind == Type::Kind::other) unsupported(type->name);
    advance(context.index(in.id(3)),
            pointer.type->stride != 0 ? pointer.type->stride : type->bytes);
  }
  for (const Word index : in.from(has_element ? 4 : 3)) {
    if (type->element != nullptr) {
      advance(context.index(Id{index}), type->stride);
      type = type->element;
      continue;
    }
    const Word member = context.constant(Id{index});
    const Part part = part_of(*type, member);
    pointer.qualifiers = pointer.qualifiers | part.qualifiers;
    advance(1, part.byte);
    type = part.type;
  }
  context.define(in, std::move(pointer.words), pointer.qualifiers);
}

void cast_value(Context& context, const Inst& in) {
  const Value& source = context.value(in.id(2));
  const Type::Kind from = source.type->kind;
  const Type::Kind to = context.result_type(in).kind;
  if ((from == Type::Kind::pointer) != (to == Type::Kind::pointer)) {
    unsupported("casts between integers and pointers other than physical buffer pointers");
  }
  Operands words = source.words;
  if (from == Type::Kind::physical_pointer && to != from) {
    words = device_address(context, words);
    if (in.opcode() == spv::Op::OpConvertPtrToU && !context.result_type(in).is_wide()) {
      words.pop_back();
    }
  } else if (to == Type::Kind::physical_pointer) {
    words.resize(3);
  }
  context.define(in, std::move(words), source.qualifiers);
}

Operand compare_pointers(Context& context, const Inst& in) {
  const Operands& a = context.words(in.id(2), 2);
  const Operands& b = context.words(in.id(3), 2);
  const Operand same_base = context.emit(Op::equal, a[0], b[0]);
  const Operand same = context.emit(Op::bit_and, same_base, context.emit(Op::equal, a[1], b[1]));
  return context.emit(Op::bit_xor, same, in.opcode() == spv::Op::OpPtrNotEqual);
}

Operand array_length(Context& context, const Inst& in) {
  const Value& pointer = context.value(in.id(2));
  const Part array = part_of(context.pointee(pointer), in.word(3));
  const Operand size = context.emit(Op::buffer_size, pointer.words[0]);
  return context.emit(Op::udiv, context.emit(Op::sub, size, array.byte), array.type->stride);
}

}  // namespace

Operands device_address(Context& context, std::span<const Operand> pointer) {
  const Operand low = context.emit(Op::add, pointer[0], pointer[2]);
  const Operand carry = context.emit(Op::uless, low, pointer[2]);
  const Operand high = context.emit(Op::add, pointer[1], context.emit(Op::sshr, pointer[2], 31));
  return {low, context.emit(Op::add, high, carry)};
}

Operands address_of(Context& context, const Value& pointer, Word byte) {
  if (!pointer.type->is_pointer()) invalid("expected a pointer");
  if (pointer.type->storage == spv::StorageClass::Input) invalid("an input can only be loaded");
  const Operands& words = pointer.words;
  const bool physical = pointer.type->kind == Type::Kind::physical_pointer;
  return {physical ? context.emit(Op::pointer, words[0], words[1]) : words[0],
          context.emit(Op::add, words.back(), byte)};
}

// A coordinate past 16 bits is outside every image, and clamping keeps it outside.
Operand texel_offset(Context& context, Id coordinate) {
  const Operands& words = context.value(coordinate).words;
  if (words.size() < 2) invalid("expected a coordinate of two components");
  const Operand x = context.emit(Op::umin, words[0], 0xffff);
  const Operand y = context.emit(Op::umin, words[1], 0xffff);
  return context.emit(Op::bit_or, x, context.emit(Op::shl, y, 16));
}

bool translate_pointer(Context& context, const Inst& in) {
  switch (in.opcode()) {
    case spv::Op::OpAccessChain:
    case spv::Op::OpInBoundsAccessChain: follow_access_chain(context, in, false); break;
    case spv::Op::OpPtrAccessChain:
    case spv::Op::OpInBoundsPtrAccessChain: follow_access_chain(context, in, true); break;
    case spv::Op::OpCopyObject:
    case spv::Op::OpCopyLogical:
    case spv::Op::OpBitcast:
    case spv::Op::OpConvertUToPtr:
    case spv::Op::OpConvertPtrToU:
    case spv::Op::OpPtrCastToGeneric:
    case spv::Op::OpGenericCastToPtr: cast_value(context, in); break;
    case spv::Op::OpPtrEqual:
    case spv::Op::OpPtrNotEqual: context.define(in, {compare_pointers(context, in)}); break;
    case spv::Op::OpArrayLength: context.define(in, {array_length(context, in)}); break;
    case spv::Op::OpImageTexelPointer:
      context.define(in, {context.words(in.id(2), 2)[0], texel_offset(context, in.id(3))},
                     context.value(in.id(2)).qualifiers);
      break;
    default: return false;
  }
  return true;
}

}  // namespace litmus::compiler::spirv
