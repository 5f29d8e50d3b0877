// The types in which memory can hold a test's values.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "litmus/test.h"

namespace litmus {

struct TypeProperties {
  std::string_view name;
  std::uint32_t words = 1;
  std::uint32_t stride = 1;  // from one to the next in an array, and its alignment, in words
  bool is_float = false;
  bool is_composite = false;  // of 32-bit integers, and padded to 16 bytes as std140 pads it
};

// In the order of ValueType.
inline constexpr std::array<TypeProperties, 8> value_types{{
    {.name = "u32"},
    {.name = "u64", .words = 2, .stride = 2},
    {.name = "f32", .is_float = true},
    {.name = "f64", .words = 2, .stride = 2, .is_float = true},
    {.name = "uvec3", .words = 3, .stride = 4, .is_composite = true},
    {.name = "struct1", .words = 1, .stride = 4, .is_composite = true},
    {.name = "struct2", .words = 2, .stride = 4, .is_composite = true},
    {.name = "struct3", .words = 3, .stride = 4, .is_composite = true},
}};

constexpr const TypeProperties& properties_of(ValueType type) { return value_types[index(type)]; }

}  // namespace litmus
