#include "generators/suite/names.h"

#include <algorithm>
#include <sstream>
#include <stdexcept>

namespace litmus::generators::suite {
namespace {

const AxisValue* find_segment(const Axis& axis, std::string_view segment) {
  const auto found = std::ranges::find(axis.values, segment, &AxisValue::segment);
  return found == axis.values.end() ? nullptr : &*found;
}

const AxisValue* default_of(const Axis& axis) { return find_segment(axis, ""); }

std::optional<Choice> parse_choice(const Family& family,
                                   const std::vector<std::string_view>& segments) {
  Choice choice{.stage = family.stage, .memory_model = family.memory_model};
  auto next = segments.begin();
  for (const Axis& axis : family.axes) {
    const AxisValue* value = next == segments.end() ? nullptr : find_segment(axis, *next);
    if (value != nullptr) {
      ++next;
    } else if (value = default_of(axis); value == nullptr) {
      return std::nullopt;
    }
    axis.set(choice, value->code);
    if (axis.fits != nullptr && !axis.fits(choice)) return std::nullopt;
  }
  return next == segments.end() && is_test(family, choice) ? std::optional(choice) : std::nullopt;
}

void keep_words(Axis& axis, std::string_view alternatives) {
  if (alternatives == "*") return;
  const std::vector<std::string_view> words = split(alternatives, '|');
  std::erase_if(axis.values, [&](const AxisValue& value) {
    return std::ranges::find(words, value.word) == words.end();
  });
  if (axis.values.size() != words.size())
    throw std::logic_error("a pattern lists a value that its axis lacks: " +
                           std::string(alternatives));
}

std::vector<Axis> narrow(const Family& family, std::string_view pattern) {
  const std::vector<std::string_view> segments = split(pattern, '.');
  std::vector<Axis> axes = family.axes;
  keep_words(axes.front(), segments.front());
  auto next = segments.begin() + 1;
  for (auto axis = axes.begin() + 1; axis != axes.end(); ++axis) {
    if (next != segments.end() && next->starts_with(std::string(axis->name) + '_')) {
      keep_words(*axis, next++->substr(axis->name.size() + 1));
    } else if (const AxisValue* value = default_of(*axis)) {
      axis->values = {*value};
    }
  }
  if (next != segments.end())
    throw std::logic_error("a pattern has an unknown axis, or one out of order: " +
                           std::string(pattern));
  return axes;
}

}  // namespace

std::string spell(const Family& family, const Choice& choice) {
  std::string name;
  for (const Axis& axis : family.axes) {
    const std::string& segment = axis.value_in(choice).segment;
    if (!name.empty() && !segment.empty()) name += '.';
    name += segment;
  }
  return name;
}

std::optional<Member> parse_name(std::string_view name, const std::vector<Family>& among) {
  const std::vector<std::string_view> segments = split(name, '.');
  if (std::ranges::any_of(segments, &std::string_view::empty)) return std::nullopt;
  for (const Family& family : among) {
    if (const std::optional<Choice> choice = parse_choice(family, segments)) {
      return Member{&family, *choice};
    }
  }
  return std::nullopt;
}

Coordinates coordinates_of(const Member& member) {
  Coordinates coordinates{{"family", member.family->name}};
  for (const Axis& axis : member.family->axes) {
    coordinates.push_back({axis.name, axis.value_in(member.choice).word});
  }
  return coordinates;
}

std::vector<std::vector<Axis>> parse_patterns(const Family& family, std::string_view patterns) {
  std::vector<std::string> joined;
  std::istringstream words{std::string(patterns)};
  for (std::string word; words >> word;) {
    if (!word.starts_with('.')) joined.emplace_back();
    joined.back() += word;
  }
  std::vector<std::vector<Axis>> narrowed;
  narrowed.reserve(joined.size());
  for (const std::string& pattern : joined) narrowed.push_back(narrow(family, pattern));
  return narrowed;
}

}  // namespace litmus::generators::suite
