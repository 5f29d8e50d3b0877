#include "compiler/spirv/types.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/limits.h"

namespace litmus::compiler::spirv {
namespace {

using Kind = Type::Kind;

Word saturated(std::uint64_t size) { return std::min<std::uint64_t>(size, Word{1} << 31); }

Word aligned(Word offset, Word alignment) {
  return (offset + alignment - 1) / alignment * alignment;
}

// Its size matters even if it is never used, since it moves the members after it.
Type unsupported_type(std::string name, Word bytes = 4) {
  bytes = std::clamp<Word>(bytes, 1, 128);
  return {.name = std::move(name), .words = 1, .bytes = bytes, .alignment = bytes};
}

Type scalar_type(Word bits) {
  return {.kind = Kind::scalar, .words = bits / 32, .bytes = bits / 8, .alignment = bits / 8};
}

Type sequence_type(Kind kind, const Type& element, Word length, Word stride) {
  return {.kind = kind,
          .element = &element,
          .length = length,
          .stride = stride,
          .words = saturated(element.words * length),
          .bytes = saturated(std::uint64_t{stride} * length),
          .alignment = element.alignment,
          .nesting = element.nesting + 1};
}

// Without explicit offsets the layout is OpenCL C's, where three components take the room of four.
Type vector_type(const Type& component, Word length) {
  if (length < 2 || length > 16) invalid("expected a vector of 2 to 16 components");
  const Word bytes = component.bytes * (length == 3 ? 4 : length);
  if (component.kind == Kind::other) return unsupported_type(component.name, bytes);
  if (component.kind != Kind::scalar) invalid("expected a vector of scalars");
  Type type = sequence_type(Kind::vector, component, length, component.bytes);
  type.bytes = type.alignment = bytes;
  return type;
}

Type pointer_type(Word storage) {
  const auto storage_class = static_cast<spv::StorageClass>(storage);
  const bool physical = storage_class == spv::StorageClass::PhysicalStorageBuffer;
  return {.kind = physical ? Kind::physical_pointer : Kind::pointer,
          .storage = storage_class,
          .words = physical ? 3U : 2U,
          .bytes = 8,
          .alignment = 8};
}

Type image_type(const Inst& in) {
  const auto format = static_cast<spv::ImageFormat>(in.word(7));
  const bool flat = static_cast<spv::Dim>(in.word(2)) == spv::Dim::Dim2D && in.word(4) == 0 &&
                    in.word(5) == 0 && in.word(6) == 2;
  if (!flat || (format != spv::ImageFormat::R32ui && format != spv::ImageFormat::R32i)) {
    return unsupported_type("images other than 2D storage images of r32ui or r32i");
  }
  return {.kind = Kind::image, .words = 1, .bytes = 4};
}

void collect_leaves(const Part& whole, std::vector<Part>& leaves) {
  const Type& type = *whole.type;
  if (type.kind == Kind::other) unsupported(type.name);
  if (type.words == 0) return;
  if (type.element == nullptr && type.kind != Kind::structure) return leaves.push_back(whole);
  const std::size_t count = type.element != nullptr ? type.length : type.members.size();
  for (Word index = 0; index < count; ++index) {
    const Part part = part_of(type, index);
    collect_leaves({part.type, whole.word + part.word, whole.byte + part.byte,
                    whole.qualifiers | part.qualifiers},
                   leaves);
  }
}

}  // namespace

Part part_of(const Type& composite, Word index) {
  if (composite.kind == Kind::other) unsupported(composite.name);
  if (composite.element != nullptr && index < composite.length) {
    return {composite.element, index * composite.element->words, index * composite.stride};
  }
  if (index >= composite.members.size()) invalid(fmt::format("the type has no part {}", index));
  std::size_t word = 0;
  for (Word before = 0; before < index; ++before) word += composite.members[before].type->words;
  const Type::Member& member = composite.members[index];
  return {member.type, word, member.offset, member.qualifiers};
}

std::vector<Part> leaves_of(const Type& type) {
  max_value_words.check(type.words);
  std::vector<Part> leaves;
  collect_leaves({&type}, leaves);
  return leaves;
}

Type Types::structure(const Inst& in) const {
  Type type{.kind = Kind::structure, .alignment = 1};
  max_members.check(in.size() - 1);
  const bool packed = decorations_.find(in.id(0), spv::Decoration::CPacked).has_value();
  for (const Word id : in.from(1)) {
    const Type& member = (*this)[Id{id}];
    const Word alignment = packed ? 1 : member.alignment;
    const Word offset = decorations_.find(in.id(0), spv::Decoration::Offset, type.members.size())
                            .value_or(aligned(type.bytes, alignment));
    type.members.push_back(
        {&member, offset, decorations_.qualifiers(in.id(0), type.members.size())});
    type.words = saturated(type.words + member.words);
    type.bytes = std::max(type.bytes, saturated(std::uint64_t{offset} + member.bytes));
    type.alignment = std::max(type.alignment, alignment);
    type.nesting = std::max(type.nesting, member.nesting + 1);
  }
  type.bytes = aligned(type.bytes, type.alignment);
  return type;
}

Type Types::describe(const Inst& in, Word length) const {
  const auto stride = decorations_.find(in.id(0), spv::Decoration::ArrayStride);
  switch (in.opcode()) {
    case spv::Op::OpTypeVoid: return {.kind = Kind::nothing};
    case spv::Op::OpTypeBool: return scalar_type(32);
    case spv::Op::OpTypeInt:
      if (in.word(1) == 32 || in.word(1) == 64) return scalar_type(in.word(1));
      return unsupported_type(fmt::format("{}-bit integers", in.word(1)), in.word(1) / 8);
    case spv::Op::OpTypeFloat:
      if (in.word(1) == 32 || in.word(1) == 64) return scalar_type(in.word(1));
      return unsupported_type(fmt::format("{}-bit floats", in.word(1)), in.word(1) / 8);
    case spv::Op::OpTypeVector: return vector_type((*this)[in.id(1)], in.word(2));
    case spv::Op::OpTypeArray:
    case spv::Op::OpTypeRuntimeArray: {
      const Type& element = (*this)[in.id(1)];
      return sequence_type(Kind::array, element, length, stride.value_or(element.bytes));
    }
    case spv::Op::OpTypeStruct: return structure(in);
    case spv::Op::OpTypeForwardPointer: return pointer_type(in.word(1));
    case spv::Op::OpTypePointer: {
      Type type = pointer_type(in.word(1));
      type.pointee = in.id(2);
      type.stride = stride.value_or(0);
      return type;
    }
    case spv::Op::OpTypeImage: return image_type(in);
    default: return unsupported_type(in.name());
  }
}

void Types::declare(const Inst& in, Word length) {
  Type type = describe(in, length);
  type.id = in.id(0);
  max_type_nesting.check(type.nesting);
  const auto [place, is_new] = types_.try_emplace(type.id);
  const Type& before = place->second;
  const bool was_forward =
      before.is_pointer() && before.pointee == Id{} && before.kind == type.kind;
  if (!is_new && !was_forward) invalid(fmt::format("type %{} is declared twice", in.word(0)));
  place->second = std::move(type);
}

const Type& Types::operator[](Id id) const {
  const auto found = types_.find(id);
  if (found == types_.end()) invalid(fmt::format("expected %{} to be a type", slot(id)));
  return found->second;
}

}  // namespace litmus::compiler::spirv
