// A module's types, each with its layout: the explicit one where it has decorations for that, and
// otherwise a natural one, in which every scalar is aligned to its size.
#pragma once

#include <deque>
#include <functional>
#include <unordered_map>

#include "harness/script/module/annotations.h"
#include "harness/script/script.h"

namespace litmus::script {

// A matrix that is a member has a type of its own, with the member's stride and order. In a
// row-major one it is the columns' components that lie MatrixStride apart.
struct Type {
  enum class Kind : std::uint8_t {
    scalar,  // a Boolean takes four bytes
    vector,
    matrix,
    array,
    runtime_array,
    structure,
    pointer,  // one 64-bit scalar
    image,    // likewise, and also with a sampler
    other,    // void, a function, a sampler and so on
  };
  struct Member {
    const Type* type = nullptr;
    std::uint64_t offset = 0;
    std::uint64_t first_scalar = 0;
    std::string name;
    bool is_coherent = false;
  };
  struct Image {
    spv::Dim dimensions = spv::Dim::Dim2D;
    bool is_arrayed = false;
    bool is_multisampled = false;
    bool is_storage = false;
    spv::ImageFormat format = spv::ImageFormat::Unknown;

    // Of a texel. A layer counts as one, and so do a cube's face and layer together.
    unsigned coordinates() const {
      if (dimensions == spv::Dim::Dim3D || dimensions == spv::Dim::Cube) return 3;
      const bool is_line = dimensions == spv::Dim::Dim1D || dimensions == spv::Dim::Buffer;
      return (is_line ? 1 : 2) + (is_arrayed ? 1 : 0);
    }
  };
  // Sizes and counts stop here, which is past every limit.
  static constexpr std::uint64_t huge = std::uint64_t{1} << 38;

  Kind kind = Kind::other;
  Id id{};
  spv::Op opcode = spv::Op::OpTypeVoid;
  ScalarType scalar;              // of a scalar, vector or matrix, or what an image read gives
  const Type* element = nullptr;  // a component, column, element or pointee
  std::uint64_t length = 0;       // in elements; 0 for a runtime array
  std::uint64_t stride = 0;       // between elements; for a pointer, its ArrayStride or 0
  std::vector<Member> members;
  spv::StorageClass storage = spv::StorageClass::Function;  // of a pointer
  Image image;

  std::uint64_t bytes = 0;  // to the end of the last scalar; a runtime array counts as empty
  std::uint64_t alignment = 1;
  std::uint64_t scalars = 0;
  std::uint32_t depth = 0;

  bool has_elements() const { return kind >= Kind::vector && kind <= Kind::runtime_array; }
  bool is_array() const { return kind == Kind::array || kind == Kind::runtime_array; }
  bool is_composite() const { return has_elements() || kind == Kind::structure; }
  std::uint64_t natural_stride() const { return (bytes + alignment - 1) / alignment * alignment; }
  // An element or a member. The index must be in range for a structure.
  Member part(std::uint64_t index) const;
};

// A scalar, a pointer or an image inside a value.
struct Leaf {
  const Type* type = nullptr;
  std::uint64_t offset = 0;
  bool is_coherent = false;  // by a member on the way to it
};

// In the order of the value's scalars.
void for_each_leaf(const Type& type, const std::function<void(const Leaf&)>& visit);

class Types {
 public:
  // `length` is that of an OpTypeArray. Throws LimitExceeded.
  void declare(const Inst& in, std::uint64_t length, const Annotations& annotations);
  const Type& operator[](Id id) const;

 private:
  void add_members(Type& structure, const Inst& in, const Annotations& annotations);
  const Type* with_matrix_layout(const Type* type, std::uint64_t stride, bool is_row_major);

  std::unordered_map<Id, Type> declared_;
  std::deque<Type> laid_out_;
};

}  // namespace litmus::script
