#include "generators/suite/uniform/axes.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace litmus::generators::suite {
namespace {

// A compiler may drop the barriers of a workgroup that it takes for one subgroup. These lie on each
// side of every subgroup size, and have a small x, or x and y, where the whole is large.
constexpr auto workgroup_sizes = std::to_array<WorkgroupSize>(
    {{1},       {2},        {4},        {5},       {8},       {9},       {16},
     {17},      {31},       {32},       {33},      {48},      {63},      {64},
     {65},      {96},       {128},      {129},     {256},     {257},     {512},
     {1023},    {1024},     {2, 2},     {8, 4},    {11, 3},   {8, 8},    {32, 2},
     {2, 32},   {1, 64},    {64, 2},    {16, 16},  {32, 32},  {4, 4, 2}, {5, 3, 3},
     {4, 4, 4}, {32, 1, 2}, {1, 1, 64}, {8, 8, 2}, {8, 8, 8}, {8, 8, 16}});

std::string word_of(const WorkgroupSize& size) {
  if (size.z > 1) return fmt::format("{}x{}x{}", size.x, size.y, size.z);
  return size.y > 1 ? fmt::format("{}x{}", size.x, size.y) : std::to_string(size.x);
}

bool qualifier_fits(const Choice& choice) {
  if (choice.qualifier == Qualifier::coherent) return true;
  if (choice.payload == MemoryKind::workgroup) return false;
  if (choice.qualifier == Qualifier::parameter) return choice.dialect == Dialect::glsl450;
  if (choice.qualifier == Qualifier::member) {
    return choice.payload == MemoryKind::buffer && choice.dialect == Dialect::glsl450;
  }
  return choice.qualifier == Qualifier::volatile_access || choice.dialect == Dialect::vulkan;
}

}  // namespace

WorkgroupSize size_of(const Choice& choice) { return workgroup_sizes.at(choice.size); }

Axis size_axis(std::string_view words, Rule fits) {
  const std::vector<std::string_view> wanted = split(words, ' ');
  Axis axis = AxisOf<&Choice::size>{{"size"}}({}, fits);
  for (unsigned code = 0; code < workgroup_sizes.size(); ++code) {
    const std::string word = word_of(workgroup_sizes[code]);
    if (words.empty() || std::ranges::count(wanted, word) != 0)
      axis.values.push_back({code, word, "size_" + word});
  }
  return axis;
}

Axis any_dialect() { return dialect_axis({Dialect::vulkan, Dialect::glsl450}); }

Axis any_sizing() { return sizing_axis({Sizing::literal, Sizing::specialised}); }

Axis any_loop(Rule fits) {
  using enum Loop;
  return loop_axis({unrolled, constant, loaded, do_while, nested}, fits);
}

Axis any_site(Rule fits) {
  using enum Site;
  return site_axis({straight, if_constant, if_group, if_loaded, else_loaded, switch_loaded, guarded,
                    returned, call, call_deep, call_round},
                   fits);
}

Axis any_initialiser() {
  return initialiser_axis({Initialiser::none, Initialiser::zero}, [](const Choice& choice) {
    return choice.initialiser == Initialiser::none || choice.payload == MemoryKind::workgroup;
  });
}

Axis any_bound_payload(Rule fits) {
  return payload_axis({MemoryKind::buffer, MemoryKind::workgroup, MemoryKind::image}, fits);
}

Axis barrier_spellings() { return sync_axis({Sync::barrier, Sync::fence_barrier}); }

Axis fitting_qualifiers(const std::vector<Qualifier>& values) {
  return qualifier_axis(values, qualifier_fits);
}

}  // namespace litmus::generators::suite
