// One element of a buffer, laid out as Amber does it.
#pragma once

#include "harness/script/read/amber/scanner.h"

namespace litmus::script::amber {

enum class Layout : std::uint8_t { std430, std140 };

struct Format {
  struct Field {
    std::uint64_t offset = 0;
    ScalarType type;

    bool operator==(const Field&) const = default;
  };

  std::vector<Field> fields;  // never empty
  std::uint64_t size = 0;     // with its padding
  std::uint64_t alignment = 1;
  std::uint64_t spare = 0;  // the padding at its end in which a structure's next scalar may lie
  bool is_scalar = false;
  // If each field is a colour channel that means its own value: their letters, such as "BGRA".
  std::string channels;
  bool is_normalised = false;

  // Of the buffer's values, counted from its start.
  Field field(std::uint64_t index) const;
};

// A data type or a structure, in each layout.
struct Formats {
  Format std430;
  Format std140;

  const Format& in(Layout layout) const { return layout == Layout::std140 ? std140 : std430; }
};

// Such as float, vec3<int8>[], mat2x4<float> or R8G8B8A8_UNORM.
std::optional<Formats> built_in_format(std::string_view name);

// What follows the name of a STRUCT.
Formats parse_structure(Scanner& in, Token opener, const Declared<Formats>& structures);
Formats parse_format(Scanner& in, const Declared<Formats>& structures);

}  // namespace litmus::script::amber
