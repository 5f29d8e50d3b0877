// The axes and rules that the uniform families share.
#pragma once

#include "generators/suite/axis.h"

namespace litmus::generators::suite {

inline constexpr AxisOf<&Choice::dialect> dialect_axis{{"model", "vulkan glsl450"}};
inline constexpr AxisOf<&Choice::sizing> sizing_axis{{"sizing", "literal spec", "literal"}};
inline constexpr AxisOf<&Choice::loop> loop_axis{
    {"loop", "unrolled constant loaded do_while nested", "unrolled"}};
inline constexpr AxisOf<&Choice::site> site_axis{
    {"site",
     "straight if_constant if_group if_loaded else_loaded switch_loaded guarded returned call "
     "call_deep call_round",
     "straight"}};
inline constexpr AxisOf<&Choice::qualifier> qualifier_axis{
    {"declared", "coherent member volatile workgroupcoherent nonprivate parameter", "coherent"}};
inline constexpr AxisOf<&Choice::parameter> parameter_axis{
    {"param", "none array array_round element element_round", "none"}};
inline constexpr AxisOf<&Choice::initialiser> initialiser_axis{{"init", "none zero", "none"}};

struct WorkgroupSize {
  std::uint32_t x = 1;
  std::uint32_t y = 1;
  std::uint32_t z = 1;

  constexpr std::uint32_t count() const { return x * y * z; }
};

WorkgroupSize size_of(const Choice& choice);
inline std::uint32_t invocations(const Choice& choice) { return size_of(choice).count(); }

// Every size, or those with these words, which have a space between them.
Axis size_axis(std::string_view words = "", Rule fits = nullptr);

Axis any_dialect();
Axis any_sizing();
Axis any_loop(Rule fits = nullptr);
Axis any_site(Rule fits = nullptr);
Axis any_initialiser();
// A buffer, workgroup memory or an image. An Amber script cannot give a shader a device address.
Axis any_bound_payload(Rule fits = nullptr);
Axis barrier_spellings();
// Those of `values` that the payload's kind and the memory model have.
Axis fitting_qualifiers(const std::vector<Qualifier>& values);

}  // namespace litmus::generators::suite
