// The axes along which a family varies, and how each is spelt in a name.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "generators/suite/choice.h"

namespace litmus::generators::suite {

// Whether the value just chosen goes with those before it. It may not read a later axis.
using Rule = bool (*)(const Choice&);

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

// Choice::shape is the position in `names`; an empty name leaves that shape out.
Axis shape_axis(const std::vector<std::string>& names);

// From a table whose rows have a `name`.
template <typename Shapes>
Axis shape_axis_of(const Shapes& shapes) {
  std::vector<std::string> names;
  names.reserve(shapes.size());
  for (const auto& shape : shapes) names.emplace_back(shape.name);
  return shape_axis(names);
}

Axis place_axis(const std::vector<Place>& values, Rule fits = nullptr);
Axis scope_axis(const std::vector<Scope>& values, Rule fits = nullptr);
Axis inner_scope_axis(const std::vector<Scope>& values, Rule fits = nullptr);
Axis sync_axis(const std::vector<Sync>& values, Rule fits = nullptr);
Axis payload_axis(const std::vector<MemoryKind>& values, Rule fits = nullptr);
Axis flag_axis(const std::vector<MemoryKind>& values, Rule fits = nullptr);
Axis mask_axis(const std::vector<Mask>& values, Rule fits = nullptr);
Axis availability_axis(const std::vector<Availability>& values, Rule fits = nullptr);
Axis operator_axis(const std::vector<Operator>& values, Rule fits = nullptr);
Axis helper_axis(const std::vector<Helper>& values, Rule fits = nullptr);
Axis base_axis(const std::vector<std::uint16_t>& values);
Axis gap_axis(const std::vector<std::uint16_t>& values);
Axis form_axis(const std::vector<Form>& values, Rule fits = nullptr);
Axis shading_axis();
Axis addressing_axis(Rule fits = nullptr);

}  // namespace litmus::generators::suite
