// Loads and stores that are not atomic, one word at a time.
#include <algorithm>

#include "compiler/ir/effects.h"
#include "compiler/spirv/context.h"

namespace litmus::compiler::spirv {
namespace {

bool is_shared_between_invocations(spv::StorageClass storage) {
  using spv::StorageClass;
  return storage != StorageClass::Function && storage != StorageClass::Private &&
         storage != StorageClass::Output && storage != StorageClass::PushConstant;
}

// Availability and visibility are for non-private accesses, and each for its own kind.
void make_coherent(const Context& context, Instruction& access, Id scope) {
  if (access.sharing == Sharing::unshared)
    invalid("expected availability or visibility only on a non-private access");
  access.scope = translate_scope(context, scope);
  access.sharing = access.scope == Scope::invocation ? Sharing::non_private : Sharing::coherent;
}

// Reads the memory operands that begin at `next`, and moves it past them.
Instruction memory_attributes(const Context& context, Op op, const Inst& in, std::size_t& next) {
  using enum spv::MemoryAccessMask;
  Instruction access;
  const Word mask = next < in.size() ? in.word(next++) : 0;
  require_known_bits(in, mask, Volatile, Aligned, Nontemporal, MakePointerAvailable,
                     MakePointerVisible, NonPrivatePointer);
  access.is_volatile = has_bit(mask, Volatile);
  if (has_bit(mask, NonPrivatePointer)) access.sharing = Sharing::non_private;
  if (has_bit(mask, Aligned)) ++next;
  for (const auto& [bit, applies_to] :
       {std::pair(MakePointerAvailable, Op::store), std::pair(MakePointerVisible, Op::load)}) {
    if (!has_bit(mask, bit)) continue;
    const Id scope = in.id(next++);
    if (op == applies_to) make_coherent(context, access, scope);
  }
  return access;
}

Instruction texel_access(Context& context, Op op, const Inst& in, std::size_t image_at,
                         std::size_t mask_at) {
  using enum spv::ImageOperandsMask;
  const Value& image = context.value(in.id(image_at));
  if (image.type->kind != Type::Kind::image) invalid("expected an image");
  Instruction access{op, {image.words[0], texel_offset(context, in.id(image_at + 1))}};
  const Word mask = mask_at < in.size() ? in.word(mask_at) : 0;
  const auto coherent = op == Op::load ? MakeTexelVisible : MakeTexelAvailable;
  require_known_bits(in, mask, coherent, NonPrivateTexel, VolatileTexel, SignExtend, ZeroExtend,
                     Nontemporal);
  access.is_volatile = has_bit(mask, VolatileTexel);
  if (has_bit(mask, NonPrivateTexel)) access.sharing = Sharing::non_private;
  if (has_bit(mask, coherent)) make_coherent(context, access, in.id(mask_at + 1));
  return qualified(context, std::move(access), spv::StorageClass::Image, image.qualifiers);
}

Operands load_input(Context& context, const Value& pointer) {
  const Type& type = context.pointee(pointer);
  if (!pointer.words[0].is_constant()) unsupported("passing a pointer to an input");
  const auto built_in = static_cast<spv::BuiltIn>(pointer.words[0].bits);
  Operands all = built_in_words(context, built_in, type);
  if (type.kind != Type::Kind::scalar) return all;
  const Operand index = context.emit(Op::udiv, pointer.words[1], type.bytes);
  return select_part(context, all, all.size() / type.words, index);
}

void translate_load(Context& context, const Inst& in) {
  const Value& pointer = context.value(in.id(2));
  std::size_t next = 3;
  const Instruction access = memory_attributes(context, Op::load, in, next);
  Operands words = load_value(context, pointer, access);
  if (pointer.type->storage == spv::StorageClass::UniformConstant) {
    context.define(in, std::move(words), pointer.qualifiers);
  } else {
    context.define(in, std::move(words));
  }
}

void translate_store(Context& context, const Inst& in) {
  const Value& pointer = context.value(in.id(0));
  std::size_t next = 2;
  store_value(context, pointer, context.value(in.id(1)).words,
              memory_attributes(context, Op::store, in, next));
}

// A single set of memory operands applies to both sides.
void translate_copy(Context& context, const Inst& in) {
  const Value& target = context.value(in.id(0));
  const Value& source = context.value(in.id(1));
  std::size_t next = 2;
  const Instruction write = memory_attributes(context, Op::store, in, next);
  if (next >= in.size()) next = 2;
  const Instruction read = memory_attributes(context, Op::load, in, next);
  store_value(context, target, load_value(context, source, read), write);
}

// The formats have one channel, so the others read as (0, 0, 1).
void translate_image_read(Context& context, const Inst& in) {
  const Operand red = context.builder.append(texel_access(context, Op::load, in, 2, 4), 1)[0];
  Operands texel{red, 0, 0, 1};
  texel.resize(std::min(texel.size(), context.result_type(in).words));
  context.define(in, std::move(texel));
}

void translate_image_write(Context& context, const Inst& in) {
  const Operands& texel = context.value(in.id(2)).words;
  if (texel.empty()) invalid("expected a texel");
  Instruction write = texel_access(context, Op::store, in, 0, 3);
  write.operands.push_back(texel[0]);
  context.builder.keep(std::move(write));
}

}  // namespace

// GLSL450 says on the declaration what the Vulkan model says on the access. In OpenCL nothing is
// private: barriers and atomics order every access.
Instruction qualified(const Context& context, Instruction access, spv::StorageClass storage,
                      const Qualifiers& qualifiers) {
  access.is_volatile = access.is_volatile || qualifiers.is_volatile;
  if (!is_shared_between_invocations(storage)) return access;
  if (qualifiers.non_writable && writes_memory(access))
    invalid("expected no write to what is NonWritable");
  if (qualifiers.non_readable && reads_memory(access))
    invalid("expected no read of what is NonReadable");
  if (access.sharing != Sharing::unshared) return access;
  switch (context.shader.memory_model) {
    case MemoryModel::vulkan: break;
    case MemoryModel::glsl450: {
      const bool in_workgroup = storage == spv::StorageClass::Workgroup;
      if (!in_workgroup && !qualifiers.coherent && !access.is_volatile) break;
      access.sharing = Sharing::coherent;
      access.scope = in_workgroup ? Scope::workgroup : Scope::queue_family;
      break;
    }
    case MemoryModel::opencl:
    case MemoryModel::opencl_3_1: access.sharing = Sharing::non_private; break;
  }
  return access;
}

Operands load_value(Context& context, const Value& pointer, const Instruction& access) {
  const Type& type = context.pointee(pointer);
  if (pointer.type->storage == spv::StorageClass::Input) return load_input(context, pointer);
  if (type.kind == Type::Kind::image && pointer.type->storage != spv::StorageClass::Function) {
    return {pointer.words[0]};
  }
  Operands words;
  for (const Part& leaf : leaves_of(type)) {
    for (Word byte = 0; byte < leaf.type->bytes; byte += 4) {
      Instruction load = access;
      load.op = Op::load;
      load.operands = address_of(context, pointer, leaf.byte + byte);
      words.push_back(
          context.builder.append(qualified(context, std::move(load), pointer.type->storage,
                                           pointer.qualifiers | leaf.qualifiers),
                                 1)[0]);
    }
    if (leaf.type->kind == Type::Kind::physical_pointer) words.emplace_back(0);
  }
  return words;
}

void store_value(Context& context, const Value& pointer, const Operands& words,
                 const Instruction& access) {
  const Type& type = context.pointee(pointer);
  if (words.size() != type.words) invalid("the stored value does not have the pointer's type");
  for (const Part& leaf : leaves_of(type)) {
    const auto part = std::span(words).subspan(leaf.word, leaf.type->words);
    const Operands stored = leaf.type->kind == Type::Kind::physical_pointer
                                ? device_address(context, part)
                                : Operands(part.begin(), part.end());
    for (Word i = 0; i < stored.size(); ++i) {
      Instruction store = access;
      store.op = Op::store;
      store.operands = address_of(context, pointer, leaf.byte + 4 * i);
      store.operands.push_back(stored[i]);
      context.builder.keep(qualified(context, std::move(store), pointer.type->storage,
                                     pointer.qualifiers | leaf.qualifiers));
    }
  }
}

bool translate_access(Context& context, const Inst& in) {
  switch (in.opcode()) {
    case spv::Op::OpLoad: translate_load(context, in); break;
    case spv::Op::OpStore: translate_store(context, in); break;
    case spv::Op::OpCopyMemory: translate_copy(context, in); break;
    case spv::Op::OpImageRead: translate_image_read(context, in); break;
    case spv::Op::OpImageWrite: translate_image_write(context, in); break;
    default: return false;
  }
  return true;
}

}  // namespace litmus::compiler::spirv
