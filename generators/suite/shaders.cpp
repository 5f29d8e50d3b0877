#include "generators/suite/shaders.h"

#include "generators/suite/dice.h"
#include "generators/suite/names.h"
#include "generators/suite/uniform/families.h"

namespace litmus::generators {
namespace suite {

const std::vector<Family>& shader_families() {
  static const std::vector<Family> all{workgroup_family(), subgroup_family(),  pointer_family(),
                                       layout_family(),    permuted_family(),  last_group_family(),
                                       look_back_family(), work_queue_family()};
  return all;
}

namespace {

// Nothing if the values drawn so far leave an axis with none that fits.
std::optional<Choice> draw_choice(const Family& family, Dice& dice) {
  Choice choice;
  for (const Axis& axis : family.axes) {
    std::vector<Choice> fitting;
    for (const AxisValue& value : axis.values) {
      axis.set(choice, value.code);
      if (axis.fits == nullptr || axis.fits(choice)) fitting.push_back(choice);
    }
    if (fitting.empty()) return std::nullopt;
    choice = dice.pick(fitting);
  }
  return choice;
}

}  // namespace
}  // namespace suite

void for_each_shader_name(Suite suite, const std::function<void(std::string_view)>& visit) {
  for (const suite::Family& family : suite::shader_families())
    suite::list_family(family, suite, visit);
}

bool is_shader_name(std::string_view name) {
  return suite::parse_name(name, suite::shader_families()).has_value();
}

std::optional<GeneratedShader> generate_shader(std::string_view name) {
  const std::optional<suite::Member> member = suite::parse_name(name, suite::shader_families());
  if (!member) return std::nullopt;
  GeneratedShader shader = member->family->write(member->choice);
  shader.axes = suite::coordinates_of(*member);
  return shader;
}

std::string random_shader_name(std::uint64_t seed) {
  std::vector<const suite::Family*> by_shape;
  for (const suite::Family& family : suite::shader_families())
    by_shape.insert(by_shape.end(), family.axes.front().values.size(), &family);
  suite::Dice dice(seed);
  const suite::Family& family = *dice.pick(by_shape);
  for (;;) {
    if (const auto choice = suite::draw_choice(family, dice)) return suite::spell(family, *choice);
  }
}

}  // namespace litmus::generators
