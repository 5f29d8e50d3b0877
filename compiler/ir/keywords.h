// The words that the printer and the parser share. Each list follows its enumeration.
#pragma once

#include <array>
#include <string_view>

#include "compiler/ir/ir.h"

namespace litmus::compiler::keywords {

template <std::size_t Count>
using List = std::array<std::string_view, Count>;

inline constexpr List<2> stages{"compute", "fragment"};
inline constexpr List<4> memory_models{"vulkan", "glsl450", "opencl", "opencl_3_1"};
inline constexpr List<5> storages{"buffer", "shared", "image", "push_constants", "local"};
inline constexpr List<5> scopes{"invocation", "subgroup", "workgroup", "queue_family", "device"};
inline constexpr List<4> sharings{"private", "non_private", "coherent", "atomic"};
inline constexpr List<3> mode_bits{"buffer", "shared", "image"};
inline constexpr List<4> exits{"jump", "branch", "return", "halt"};
inline constexpr List<11> atomics{"add",
                                  "sub",
                                  "and",
                                  "or",
                                  "xor",
                                  "umin",
                                  "umax",
                                  "smin",
                                  "smax",
                                  "exchange",
                                  "compare_exchange"};
inline constexpr List<15> inputs{
    "local_id_x",     "local_id_y",    "local_id_z",   "workgroup_id_x", "workgroup_id_y",
    "workgroup_id_z", "workgroups_x",  "workgroups_y", "workgroups_z",   "local_index",
    "subgroup_id",    "subgroup_lane", "pixel_x",      "pixel_y",        "began_as_helper"};

template <typename Owner>
struct Flag {
  std::string_view word;
  bool Owner::* member;
};

inline constexpr std::array<Flag<Semantics>, 5> semantics{{
    {"acquire", &Semantics::acquire},
    {"release", &Semantics::release},
    {"sequential", &Semantics::sequential},
    {"available", &Semantics::make_available},
    {"visible", &Semantics::make_visible},
}};

inline constexpr std::array<Flag<Shader>, 3> shader_flags{{
    {"sample_shading", &Shader::sample_shading},
    {"availability_lowered", &Shader::availability_lowered},
    {"helpers_lowered", &Shader::helpers_lowered},
}};

constexpr bool has_binding(Storage storage) {
  return storage == Storage::buffer || storage == Storage::image;
}

}  // namespace litmus::compiler::keywords
