#include "harness/script/read/descriptors.h"

namespace litmus::script {
namespace {

std::optional<ScalarType> scalar_starting_at(const Type& type, std::uint64_t offset) {
  if (type.kind == Type::Kind::scalar)
    return offset == 0 ? std::optional(type.scalar) : std::nullopt;
  if (type.kind == Type::Kind::matrix) {  // whose columns may be interleaved
    return offset < type.bytes && offset % size_of(type.scalar) == 0 ? std::optional(type.scalar)
                                                                     : std::nullopt;
  }
  if (type.has_elements() && type.stride != 0) {
    if (type.length != 0 && offset / type.stride >= type.length) return std::nullopt;
    return scalar_starting_at(*type.element, offset % type.stride);
  }
  const Type::Member* last = nullptr;
  for (const Type::Member& member : type.members) {
    if (member.offset <= offset && (last == nullptr || member.offset > last->offset))
      last = &member;
  }
  return last == nullptr ? std::nullopt : scalar_starting_at(*last->type, offset - last->offset);
}

}  // namespace

void fill_values(Buffer& buffer, const std::vector<const Type*>& blocks,
                 const Launch::Values& values, std::set<std::uint64_t> taken) {
  for (const Buffer::Pointer& each : buffer.pointers) taken.insert({each.offset, each.offset + 4});
  std::uint64_t offset = 0;
  for (std::size_t i = 0; i < values.numbers.size(); ++i) {
    std::optional<ScalarType> type;
    if (buffer.image) type = buffer.image->component;
    for (;; ++offset) {
      while (taken.contains(offset)) offset += 4;
      for (const Type* block : blocks) type = type ? type : scalar_starting_at(*block, offset);
      if (type || offset % 4 == 0) break;
    }
    const bool has_fraction = values.numbers[i].form == Number::Form::floating;
    if (!type) type = has_fraction ? ScalarType{ScalarType::Kind::floating} : word_type;
    if (buffer.image && offset >= buffer.bytes.size())
      values.fail("there are more values than the image takes");
    store_scalar(buffer.bytes, offset, *type, values.bits(i, *type));
    offset += size_of(*type);
  }
}

}  // namespace litmus::script
