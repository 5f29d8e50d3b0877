// The axes along which a family varies, and how each is spelt in a name. The words are in users'
// baselines: add to them, and change none.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "generators/suite/choice.h"

namespace litmus::generators::suite {

struct AxisValue {
  unsigned code = 0;
  std::string word;
  // The part of a name that selects it: "scope_wg". Empty for an axis's default, so that a new
  // axis leaves the old names as they are.
  std::string segment;
};

struct Axis {
  std::string_view name;
  std::vector<AxisValue> values;
  Rule fits = nullptr;
  unsigned (*get)(const Choice&) = nullptr;
  void (*set)(Choice&, unsigned code) = nullptr;

  const AxisValue& value_in(const Choice& choice) const;
};

struct AxisWords {
  std::string_view name;
  // In the order of the enum, with a space between them. Without any, the values are numbers.
  std::string_view words;
  std::string_view default_word;  // which a name leaves out

  AxisValue value(unsigned code) const;
};

// Called with the values that a family gives to one member of Choice, it makes their axis.
template <auto Member>
struct AxisOf : AxisWords {
  using T = std::remove_cvref_t<decltype(Choice{}.*Member)>;

  Axis operator()(const std::vector<T>& values, Rule fits = nullptr) const {
    Axis axis{.name = name,
              .fits = fits,
              .get = [](const Choice& choice) { return static_cast<unsigned>(choice.*Member); },
              .set = [](Choice& choice, unsigned code) { choice.*Member = static_cast<T>(code); }};
    for (const T each : values) axis.values.push_back(value(static_cast<unsigned>(each)));
    return axis;
  }
};

inline constexpr AxisOf<&Choice::place> place_axis{
    {"place", "alone same_sg same_wg cross_wg first_apart last_apart", "alone"}};
inline constexpr AxisOf<&Choice::scope> scope_axis{{"scope", "sg wg qf dv"}};
inline constexpr AxisOf<&Choice::inner_scope> inner_scope_axis{{"inner", scope_axis.words}};
inline constexpr AxisOf<&Choice::sync> sync_axis{
    {"sync",
     "relaxed atomic fence atomic_fence fence_atomic via_semantics via_both rmw rmw_fence barrier "
     "sg_barrier fence_barrier seq_cst seq_cst_fence split"}};
inline constexpr AxisOf<&Choice::payload> payload_axis{
    {"payload", "buffer physical workgroup image"}};
inline constexpr AxisOf<&Choice::flag> flag_axis{{"flag", payload_axis.words}};
inline constexpr AxisOf<&Choice::mask> mask_axis{
    {"mask", "none buffer workgroup buffer_workgroup image buffer_image workgroup_image all",
     "none"}};
inline constexpr AxisOf<&Choice::availability> availability_axis{
    {"avail", "atomic plain nonprivate access sem access_sem sem_access unused_load"}};
inline constexpr AxisOf<&Choice::payload_type> payload_type_axis{
    {"type", "u32 u64 f32 f64 uvec3 struct1 struct2 struct3", "u32"}};
inline constexpr AxisOf<&Choice::flag_type> flag_type_axis{
    {"flagtype", payload_type_axis.words, "u32"}};
inline constexpr AxisOf<&Choice::payload_heap> payload_heap_axis{{"heap", "local host", "local"}};
inline constexpr AxisOf<&Choice::flag_heap> flag_heap_axis{
    {"flagheap", payload_heap_axis.words, "local"}};
inline constexpr AxisOf<&Choice::declaration> declaration_axis{
    {"decl", "coherent coherent_variable volatile volatile_variable", "coherent"}};
inline constexpr AxisOf<&Choice::op> operator_axis{
    {"op", "add sub mul div and or xor min max umin umax exchange cas"}};
inline constexpr AxisOf<&Choice::helper> helper_axis{
    {"helper", "from_start demoted demoted_late demoted_if_set"}};
inline constexpr AxisOf<&Choice::shading> shading_axis{{"shading", "pixel sample", "pixel"}};
inline constexpr AxisOf<&Choice::base> base_axis{{"base"}};
inline constexpr AxisOf<&Choice::gap> gap_axis{{"gap"}};

// Choice::shape is the position in `names`; an empty name leaves that shape out.
Axis shape_axis(const std::vector<std::string>& names);

// From a table whose rows have a `name`.
template <typename Shapes, typename Shape = typename Shapes::value_type>
Axis shape_axis_of(const Shapes& shapes, std::string_view prefix = "",
                   std::type_identity_t<bool (*)(const Shape&)> is_wanted = nullptr) {
  std::vector<std::string> names;
  names.reserve(shapes.size());
  for (const Shape& shape : shapes) {
    names.push_back(!is_wanted || is_wanted(shape) ? std::string(prefix).append(shape.name) : "");
  }
  return shape_axis(names);
}

Axis form_axis(const std::vector<Form>& values, Rule fits = nullptr);
Axis addressing_axis(Rule fits = nullptr);

std::vector<std::string_view> split(std::string_view text, char separator);

}  // namespace litmus::generators::suite
