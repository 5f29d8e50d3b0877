#include "harness/script/module/types.h"

#include <fmt/core.h>

#include <algorithm>

#include "litmus/limits.h"

namespace litmus::script {
namespace {

std::uint64_t capped_product(std::uint64_t a, std::uint64_t b) {
  return b != 0 && a > Type::huge / b ? Type::huge : a * b;
}

void make_leaf(Type& type, Type::Kind kind, std::uint64_t bytes) {
  type.kind = kind;
  type.bytes = type.alignment = std::max<std::uint64_t>(bytes, 1);
  type.scalars = 1;
}

void make_scalar(Type& type, ScalarType::Kind kind, std::uint32_t bits) {
  if (bits != 8 && bits != 16 && bits != 32 && bits != 64) return;
  type.scalar = {kind, static_cast<std::uint8_t>(bits)};
  make_leaf(type, Type::Kind::scalar, bits / 8);
}

// A stride of 0 stands for the natural one.
void set_elements(Type& type, const Type& element, std::uint64_t stride) {
  type.element = &element;
  type.scalar = element.scalar;
  type.stride = stride != 0 ? stride : std::max<std::uint64_t>(element.natural_stride(), 1);
  const std::uint64_t end = capped_product(type.length - 1, type.stride) + element.bytes;
  type.bytes = type.length == 0 ? 0 : std::min(end, Type::huge);
  type.alignment = element.alignment;
  type.scalars = capped_product(type.length, element.scalars);
  type.depth = element.depth + 1;
}

void visit_leaves(const Leaf& whole, const std::function<void(const Leaf&)>& visit) {
  const Type& type = *whole.type;
  if (type.scalars == 0) return;
  if (!type.is_composite()) return visit(whole);
  for (const Type::Member& member : type.members) {
    visit_leaves(
        {member.type, whole.offset + member.offset, whole.is_coherent || member.is_coherent},
        visit);
  }
  for (std::uint64_t i = 0; i < type.length; ++i) {
    visit_leaves({type.element, whole.offset + i * type.stride, whole.is_coherent}, visit);
  }
}

}  // namespace

Type::Member Type::part(std::uint64_t index) const {
  if (has_elements()) return {element, index * stride, index * element->scalars};
  if (index >= members.size()) compiler::spirv::invalid("expected the index of a member");
  return members[index];
}

void for_each_leaf(const Type& type, const std::function<void(const Leaf&)>& visit) {
  visit_leaves({&type}, visit);
}

const Type& Types::operator[](Id id) const {
  const auto found = declared_.find(id);
  if (found == declared_.end()) compiler::spirv::invalid("expected a type");
  return found->second;
}

void Types::declare(const Inst& in, std::uint64_t length, const Annotations& annotations) {
  using Kind = Type::Kind;
  using Number = ScalarType::Kind;
  Type& type = declared_[in.id(0)];
  type.id = in.id(0);
  type.opcode = in.opcode();
  const std::uint64_t stride = annotations.find(type.id, spv::Decoration::ArrayStride).value_or(0);
  const auto repeat = [&](Kind kind, std::uint64_t count) {
    type.kind = kind;
    type.length = count;
    set_elements(type, (*this)[in.id(1)], stride);
  };
  switch (in.opcode()) {
    case spv::Op::OpTypeBool: make_scalar(type, Number::boolean, 32); break;
    case spv::Op::OpTypeInt:
      make_scalar(type, in.word(2) != 0 ? Number::signed_integer : Number::unsigned_integer,
                  in.word(1));
      break;
    case spv::Op::OpTypeFloat: make_scalar(type, Number::floating, in.word(1)); break;
    case spv::Op::OpTypeVector: repeat(Kind::vector, in.word(2)); break;
    case spv::Op::OpTypeMatrix: repeat(Kind::matrix, in.word(2)); break;
    case spv::Op::OpTypeArray: repeat(Kind::array, length); break;
    case spv::Op::OpTypeRuntimeArray: repeat(Kind::runtime_array, 0); break;
    case spv::Op::OpTypeStruct: add_members(type, in, annotations); break;
    case spv::Op::OpTypePointer: type.element = &(*this)[in.id(2)]; [[fallthrough]];
    case spv::Op::OpTypeForwardPointer:
      make_leaf(type, Kind::pointer, 8);
      type.scalar = {Number::unsigned_integer, 64};
      type.storage = static_cast<spv::StorageClass>(in.word(1));
      type.stride = stride;
      break;
    case spv::Op::OpTypeImage:
      make_leaf(type, Kind::image, 8);
      type.scalar = (*this)[in.id(1)].scalar;
      type.image = {static_cast<spv::Dim>(in.word(2)), in.word(4) != 0, in.word(5) != 0,
                    in.word(6) != 1, static_cast<spv::ImageFormat>(in.word(7))};
      break;
    case spv::Op::OpTypeSampledImage:
      make_leaf(type, Kind::image, 8);
      type.scalar = (*this)[in.id(1)].scalar;
      type.image = (*this)[in.id(1)].image;
      break;
    default: break;
  }
  if (type.depth > limits::nesting) {
    throw LimitExceeded(fmt::format("a type is nested more than {} deep", limits::nesting));
  }
}

void Types::add_members(Type& structure, const Inst& in, const Annotations& annotations) {
  structure.kind = Type::Kind::structure;
  for (std::uint32_t index = 0; index + 1 < in.size(); ++index) {
    const auto decoration = [&](spv::Decoration which) {
      return annotations.find(structure.id, which, index);
    };
    const Type* type = &(*this)[in.id(index + 1)];
    if (const auto stride = decoration(spv::Decoration::MatrixStride)) {
      type = with_matrix_layout(type, *stride, decoration(spv::Decoration::RowMajor).has_value());
    }
    std::uint64_t offset = (structure.bytes + type->alignment - 1) & -type->alignment;
    if (const auto given = decoration(spv::Decoration::Offset)) offset = *given;
    structure.members.push_back({type, offset, structure.scalars,
                                 annotations.name(structure.id, index),
                                 annotations.is_coherent(structure.id, index)});
    structure.bytes = std::min(std::max(structure.bytes, offset + type->bytes), Type::huge);
    structure.alignment = std::max(structure.alignment, type->alignment);
    structure.scalars = std::min(structure.scalars + type->scalars, Type::huge);
    structure.depth = std::max(structure.depth, type->depth + 1);
  }
}

const Type* Types::with_matrix_layout(const Type* type, std::uint64_t stride, bool is_row_major) {
  if (!type->is_array() && type->kind != Type::Kind::matrix) return type;
  Type& copy = laid_out_.emplace_back(*type);
  if (type->is_array()) {
    set_elements(copy, *with_matrix_layout(type->element, stride, is_row_major), type->stride);
  } else if (is_row_major) {
    Type& column = laid_out_.emplace_back(*type->element);
    set_elements(column, *column.element, stride);
    set_elements(copy, column, column.element->bytes);
  } else {
    set_elements(copy, *type->element, stride);
  }
  return &copy;
}

}  // namespace litmus::script
