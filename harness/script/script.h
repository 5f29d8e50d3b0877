// A user's shaders with their launch and what is claimed of them, as data: what an Amber script, an
// annotated module, or a bare shader with the launch options comes to.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "litmus/test.h"

namespace litmus::script {

struct ScalarType {
  enum class Kind : std::uint8_t { boolean, unsigned_integer, signed_integer, floating };

  Kind kind = Kind::unsigned_integer;
  std::uint8_t bits = 32;  // 8, 16, 32 or 64

  bool operator==(const ScalarType&) const = default;
};

// Texels lie row by row and then layer by layer, with no padding.
struct ImageShape {
  std::uint8_t dimensions = 2;
  std::array<std::uint32_t, 3> size{1, 1, 1};
  std::uint8_t components = 1;
  ScalarType component;
  bool is_normalised = false;  // UNORM or SNORM, by the component's sign
};

enum class BufferId : std::uint32_t {};  // indexes Script::buffers

struct Buffer {
  // Eight bytes of one buffer that hold the device address of another.
  struct Pointer {
    std::uint64_t offset = 0;
    BufferId target{};
  };

  std::string name;
  std::vector<std::uint8_t> bytes;
  bool grows = false;               // with zeros, as far as the shader uses it
  std::optional<ImageShape> image;  // also the format of a texel buffer
  std::vector<Pointer> pointers;
};

struct Binding {
  enum class Kind : std::uint8_t { storage, uniform, image, storage_texel, uniform_texel };

  Kind kind = Kind::storage;
  std::uint32_t set = 0;
  std::uint32_t binding = 0;
  std::uint32_t element = 0;  // of an array of descriptors
  BufferId buffer{};
  std::uint64_t offset = 0;
  std::optional<std::uint64_t> range;
};

struct Shader {
  std::string file;
  // Valid, with the launch's values as the defaults of its specialisation constants. GLSL is
  // compiled with OpLine, whose lines are those of the user's own files.
  std::vector<std::uint32_t> spirv;
  std::string entry_point;
  std::vector<std::uint32_t> lines;   // of each instruction in `file`, if it is assembly
  std::vector<std::string> id_names;  // likewise: by id, as spelt there with its %
};

struct Run {
  Shader shader;
  std::vector<Binding> bindings;  // one for every descriptor that the shader uses
  std::optional<BufferId> push_constants;
  std::array<std::uint32_t, 3> groups{1, 1, 1};
  std::uint32_t subgroup_size = 32;
  bool requires_subgroup_size = false;  // the user chose it, so a target may not use its own
};

// A scalar in a buffer.
struct Slot {
  BufferId buffer{};
  std::uint64_t offset = 0;
  ScalarType type;
  std::string name;  // as the claim spells it, such as "%19[0][1]" or "result, byte 8"
};

struct Predicate {
  enum class Kind : std::uint8_t { compare, all_of, any_of, negation };
  // Claim::slots[*slot], or else `bits` in the type of the other side.
  struct Term {
    std::optional<std::uint32_t> slot;
    std::uint64_t bits = 0;
  };

  Kind kind = Kind::all_of;
  Comparison comparison = Comparison::equal;
  Term left;
  Term right;
  // Of `equal` and `not_equal`, as an absolute difference. As in Amber, a NaN equals a NaN.
  double tolerance = 0;
  std::vector<Predicate> operands;
};

// An EXPECT, an @Output or the @Filter.
struct Claim {
  std::string where;  // "file:line"
  std::string text;   // as written, on one line
  std::uint32_t runs_before = 0;
  Quantifier quantifier = Quantifier::for_all;
  std::vector<Slot> slots;
  Predicate predicate;
};

struct Script {
  std::string name;
  std::vector<Buffer> buffers;
  std::vector<Run> runs;
  std::vector<Claim> claims;
  std::optional<Claim> filter;
  bool sets_its_launch = false;    // the file itself does, so no option can make it smaller
  std::vector<std::string> files;  // every file that was read, includes too
  // What was assumed of the launch since nothing said, as in "`sums` has 1024 elements".
  std::vector<std::string> assumptions;
};

}  // namespace litmus::script
