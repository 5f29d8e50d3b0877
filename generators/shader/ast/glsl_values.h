// The value types in GLSL.
#pragma once

#include <array>
#include <string_view>

#include "litmus/value_type.h"

namespace litmus::generators::ast {

struct GlslType {
  std::string_view name;
  std::string_view pack;    // a value from its first word {0} and its later words {1}
  std::string_view unpack;  // the value {0} as a uint or a vector of them
  std::string_view declaration;
  std::string_view format;  // of an image
  std::string_view prefix;  // of image2D and vec4
};

// In the order of ValueType.
inline constexpr std::array<GlslType, value_types.size()> glsl_types{{
    {"uint", "{0}", "{0}", "", "r32ui", "u"},
    {"uint64_t", "packUint2x32(uvec2({0}, {1}))", "unpackUint2x32({0})", "", "r64ui", "u64"},
    {"float", "uintBitsToFloat({0})", "floatBitsToUint({0})", "", "r32f", ""},
    {"double", "uint64BitsToDouble(packUint2x32(uvec2({0}, {1})))",
     "unpackUint2x32(doubleBitsToUint64({0}))"},
    {"uvec3", "uvec3({0}, {1}, {1})", "{0}"},
    {"One", "One({0})", "{0}.a", "struct One { uint a; };"},
    {"Two", "Two({0}, {1})", "uvec2({0}.a, {0}.b)", "struct Two { uint a, b; };"},
    {"Three", "Three({0}, {1}, {1})", "uvec3({0}.a, {0}.b, {0}.c)",
     "struct Three { uint a, b, c; };"},
}};

}  // namespace litmus::generators::ast
