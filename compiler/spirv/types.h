// SPIR-V types as words in the IR and as bytes in memory.
#pragma once

#include <unordered_map>
#include <vector>

#include "compiler/spirv/decorations.h"

namespace litmus::compiler::spirv {

struct Type {
  enum class Kind : std::uint8_t {
    nothing,
    scalar,
    vector,
    array,
    structure,
    pointer,           // (variable, offset)
    physical_pointer,  // (low, high, offset)
    image,             // (variable)
    other,             // unsupported, which matters only if it is used
  };
  struct Member {
    const Type* type;
    Word offset;
    Qualifiers qualifiers;
  };

  Kind kind = Kind::other;
  Id id{};
  std::string name;  // of an unsupported type

  const Type* element = nullptr;  // of a vector or an array
  Word length = 0;                // 0 for a runtime array
  Word stride = 0;                // also a pointer's ArrayStride
  std::vector<Member> members;

  spv::StorageClass storage = spv::StorageClass::Function;
  Id pointee{};

  std::size_t words = 0;  // as a value; saturates
  Word bytes = 0;
  Word alignment = 4;
  std::size_t nesting = 0;

  bool is_pointer() const { return kind == Kind::pointer || kind == Kind::physical_pointer; }
  // Of a scalar or a vector.
  bool is_wide() const { return (kind == Kind::vector ? element->words : words) == 2; }
};

// A part of a composite: its type, and where it begins among the words and among the bytes.
struct Part {
  const Type* type = nullptr;
  std::size_t word = 0;
  Word byte = 0;
  Qualifiers qualifiers;  // of the members that it is, or is inside
};

Part part_of(const Type& composite, Word index);

// The scalars, pointers and images in a value of this type, in order.
std::vector<Part> leaves_of(const Type& type);

class Types {
 public:
  explicit Types(const Decorations& decorations) : decorations_(decorations) {}

  // `length` is the value of an array's length operand.
  void declare(const Inst& in, Word length);
  const Type& operator[](Id id) const;

 private:
  Type describe(const Inst& in, Word length) const;
  Type structure(const Inst& in) const;

  const Decorations& decorations_;
  std::unordered_map<Id, Type> types_;
};

}  // namespace litmus::compiler::spirv
