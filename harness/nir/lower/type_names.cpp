#include "harness/nir/lower/type_names.h"

#include <charconv>

#include "harness/nir/text/shader.h"

namespace litmus::nir {
namespace {

struct ScalarName {
  std::string_view scalar;
  std::string_view prefix;  // of `vec` and `mat`
  unsigned bits = 32;
};

constexpr ScalarName scalar_names[] = {
    {"uint", "u"},           {"int", "i"},
    {"float", ""},           {"bool", "b"},
    {"double", "d", 64},     {"float16_t", "f16", 16},
    {"uint8_t", "u8", 8},    {"int8_t", "i8", 8},
    {"uint16_t", "u16", 16}, {"int16_t", "i16", 16},
    {"uint64_t", "u64", 64}, {"int64_t", "i64", 64},
};

std::uint32_t leading_number(std::string_view text) {
  std::uint32_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

}  // namespace

std::string_view without_serial(std::string_view name) { return name.substr(0, name.rfind('#')); }

// The outermost length comes first, as in C.
std::optional<ArrayName> array_name(std::string_view type) {
  type = without_serial(type);
  const std::size_t open = type.find('[');
  const std::size_t close = type.find(']', open);
  if (close == std::string_view::npos) return std::nullopt;
  return ArrayName{leading_number(type.substr(open + 1)),
                   std::string(type.substr(0, open)).append(type.substr(close + 1))};
}

// A vector or a matrix with a stride of its own has that at the end of its name.
std::optional<NumericName> numeric_name(std::string_view type) {
  type = without_serial(type);
  if (type.ends_with(']')) return std::nullopt;
  for (const auto& [scalar, prefix, bits] : scalar_names) {
    if (type == scalar) return NumericName{bits};
    if (!type.starts_with(prefix)) continue;
    const std::string_view rest = type.substr(prefix.size());
    if (!rest.starts_with("vec") && !rest.starts_with("mat")) continue;
    const std::uint32_t count = leading_number(rest.substr(3));
    if (count > 1 && count <= most_components) return NumericName{bits, count, rest[0] == 'm'};
  }
  return std::nullopt;
}

}  // namespace litmus::nir
