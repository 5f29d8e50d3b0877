// NIR prints a type's name and nothing of its layout. This is what the name tells.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace litmus::nir {

// `block#2` is the second type or variable called `block`, and `#2` has no name.
std::string_view without_serial(std::string_view name);

struct ArrayName {
  std::uint64_t length = 0;  // 0 if it is open
  std::string element;
};
std::optional<ArrayName> array_name(std::string_view type);

// Such as `uint`, `f16vec3` or `mat4x3`.
struct NumericName {
  unsigned bits = 32;  // a Boolean has 32 in memory
  unsigned components = 1;
  bool is_matrix = false;
};
std::optional<NumericName> numeric_name(std::string_view type);

}  // namespace litmus::nir
