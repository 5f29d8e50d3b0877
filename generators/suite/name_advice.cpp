#include "generators/suite/name_advice.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <set>
#include <span>

#include "generators/suite/names.h"
#include "litmus/suggest.h"

namespace litmus::generators {
namespace suite {
namespace {

// A value for each of a family's axes, or null where any will do.
using Pins = std::vector<const AxisValue*>;

std::vector<const Family*> every_family() {
  std::vector<const Family*> all;
  for (const auto* some : {&families(), &shader_families()}) {
    for (const Family& family : *some) all.push_back(&family);
  }
  return all;
}

std::vector<std::string> words_of_axis(const Axis& axis) {
  std::vector<std::string> words;
  words.reserve(axis.values.size());
  for (const AxisValue& value : axis.values) words.push_back(value.word);
  return words;
}

const AxisValue* value_where(const Axis& axis, std::string AxisValue::* part,
                             std::string_view text) {
  const auto found = std::ranges::find(axis.values, text, part);
  return found == axis.values.end() ? nullptr : &*found;
}

// As `dv` does `device`, which is how reports and the specification spell it.
bool abbreviates(std::string_view letters, std::string_view word) {
  if (!word.starts_with(letters.front()) || std::isdigit(letters.front()) != 0) return false;
  for (const char letter : letters) {
    const std::size_t at = word.find(letter);
    if (at == std::string_view::npos) return false;
    word.remove_prefix(at + 1);
  }
  return true;
}

// A test that keeps the shape, and all but `changes` of the other pins.
std::optional<Choice> test_within(const Family& family, const Pins& pins, std::size_t changes,
                                  std::size_t at, const Choice& so_far) {
  if (at == family.axes.size())
    return is_test(family, so_far) ? std::optional(so_far) : std::nullopt;
  const Axis& axis = family.axes[at];
  const auto with = [&](const AxisValue& value, std::size_t left) -> std::optional<Choice> {
    Choice choice = so_far;
    axis.set(choice, value.code);
    if (axis.fits != nullptr && !axis.fits(choice)) return std::nullopt;
    return test_within(family, pins, left, at + 1, choice);
  };
  if (pins[at] != nullptr) {
    const auto found = with(*pins[at], changes);
    if (found || changes-- == 0 || at == 0) return found;
  }
  for (const AxisValue& value : axis.values) {
    if (&value == pins[at]) continue;
    if (const auto found = with(value, changes)) return found;
  }
  return std::nullopt;
}

// A name whose shape is known, and what is wrong with the rest.
class Misspelling {
 public:
  Misspelling(const Family& family, const std::vector<std::string_view>& segments)
      : family_(family), pins_(family.axes.size()), is_given_(family.axes.size()) {
    pins_[0] = value_where(family.axes[0], &AxisValue::word, segments[0]);
    for (const std::string_view segment : std::span(segments).subspan(1)) read(segment);
    for (std::size_t at = 1; at < pins_.size(); ++at) {
      if (!is_given_[at]) pins_[at] = value_where(family.axes[at], &AxisValue::segment, "");
    }
  }

  std::string advice() const {
    std::string text = flaw_.empty() ? first_misfit() : flaw_;
    if (flawed_axis_ != 0) text += valid_values(flawed_axis_);
    for (std::size_t changes = 0; changes < pins_.size(); ++changes) {
      if (const auto nearest = test_with(pins_, changes))
        return text + "\n  The nearest test is " + spell(family_, *nearest);
    }
    return text;
  }

 private:
  std::optional<Choice> test_with(const Pins& pins, std::size_t changes = 0) const {
    return test_within(family_, pins, changes, 0,
                       {.stage = family_.stage, .memory_model = family_.memory_model});
  }

  Pins first_pins(std::size_t count) const {
    Pins pins(pins_.size());
    std::copy_n(pins_.begin(), count, pins.begin());
    return pins;
  }

  std::string segment_of(std::size_t at, std::string_view word) const {
    return fmt::format("{}_{}", family_.axes[at].name, word);
  }

  // 0 if the segment begins with no axis's name.
  std::size_t axis_of(std::string_view segment) const {
    for (std::size_t at = 1; at < pins_.size(); ++at) {
      if (segment.starts_with(segment_of(at, "")) || segment == family_.axes[at].name) return at;
    }
    return 0;
  }

  void note(std::string flaw, std::size_t axis = 0) {
    if (!flaw_.empty()) return;
    flaw_ = std::move(flaw);
    flawed_axis_ = axis;
  }

  std::string order_of_axes() const {
    std::vector<std::string_view> names;
    for (const Axis& axis : std::span(family_.axes).subspan(1)) names.push_back(axis.name);
    return fmt::format("\n  The axes of `{}` are, in order: {}.", pins_[0]->word,
                       fmt::join(names, ", "));
  }

  // The segment of this family that an unknown one is closest to. Empty if none is close.
  std::string meant_by(std::string_view segment) const {
    const std::size_t named = axis_of(segment);
    std::vector<std::string> segments;
    for (std::size_t at = 1; at < pins_.size(); ++at) {
      const std::vector<std::string> words = words_of_axis(family_.axes[at]);
      if (at == named) {
        const std::size_t skipped = std::min(segment.size(), family_.axes[at].name.size() + 1);
        std::vector<std::string> close = close_words(segment.substr(skipped), words);
        std::ranges::copy_if(words, std::back_inserter(close), [&](const std::string& word) {
          return abbreviates(word, segment.substr(skipped));
        });
        return close.empty() ? "" : segment_of(at, close.front());
      }
      for (const std::string& word : words) {
        if (word == segment && !is_given_[at]) return segment_of(at, word);
        segments.push_back(segment_of(at, word));
      }
    }
    const std::vector<std::string> close = close_words(segment, segments);
    return close.empty() ? "" : close.front();
  }

  void read(std::string_view segment) {
    if (segment.empty()) return note("it has an empty segment; look for a stray dot.");
    const std::size_t at = axis_of(segment);
    const Axis& axis = family_.axes[at];
    const AxisValue* value = nullptr;
    if (segment.size() > axis.name.size() && at != 0)
      value = value_where(axis, &AxisValue::word, segment.substr(axis.name.size() + 1));
    if (value == nullptr) return read_unknown(segment, at);

    if (is_given_[at])
      return note(fmt::format("`{}` gives `{}` a second time.", segment, axis.name));
    if (at < last_axis_) {
      note(fmt::format("`{}` is out of place: `{}` comes before `{}`.{}", segment, axis.name,
                       family_.axes[last_axis_].name, order_of_axes()));
    }
    if (value->segment.empty())
      note(fmt::format("`{}` is the default, which a name leaves out.", segment));
    pins_[at] = value;
    is_given_[at] = true;
    last_axis_ = at;
  }

  void read_unknown(std::string_view segment, std::size_t at) {
    const std::string meant = meant_by(segment);
    const std::string guess = meant.empty() ? "" : fmt::format(" Did you mean `{}`?", meant);
    if (at != 0) {
      note(fmt::format("`{}` is not a value of `{}` in a test of `{}`.{}", segment,
                       family_.axes[at].name, pins_[0]->word, guess),
           at);
    } else {
      note(fmt::format("`{}` does not begin with an axis of `{}`.{}{}", segment, pins_[0]->word,
                       guess, order_of_axes()),
           axis_of(meant));
    }
    if (!meant.empty()) return read(meant);
    is_given_[at] = true;
  }

  std::string valid_values(std::size_t at) const {
    const Axis& axis = family_.axes[at];
    Pins pins = first_pins(at);
    std::vector<std::string> fitting;
    for (const AxisValue& value : axis.values) {
      pins[at] = &value;
      if (test_with(pins)) fitting.push_back(value.word);
    }
    std::string text = fmt::format("\n  `{}` takes {}", axis.name, one_of(words_of_axis(axis)));
    if (const AxisValue* unsaid = value_where(axis, &AxisValue::segment, ""))
      text += fmt::format(", and a name leaves out {}", unsaid->word);
    if (fitting.empty() || fitting.size() == axis.values.size()) return text + '.';
    return fmt::format("{}.\n  After the segments before it, it can be {}.", text, one_of(fitting));
  }

  // Every segment is well formed and in its place.
  std::string first_misfit() const {
    std::size_t at = 1;
    while (at + 1 < pins_.size() && pins_[at] != nullptr && test_with(first_pins(at + 1))) ++at;
    if (!is_given_[at]) {
      return fmt::format("it lacks a segment for `{}`.{}{}", family_.axes[at].name, order_of_axes(),
                         valid_values(at));
    }
    Pins alone = first_pins(1);
    alone[at] = pins_[at];
    const bool occurs = test_with(alone).has_value();
    std::vector<std::string> rivals;
    for (std::size_t earlier = 1; earlier < at && occurs; ++earlier) {
      Pins freed = first_pins(at + 1);
      freed[earlier] = nullptr;
      if (test_with(freed)) rivals.push_back('`' + segment_of(earlier, pins_[earlier]->word) + '`');
    }
    const std::string company = !occurs ? ""
                                : rivals.empty()
                                    ? " with the segments before it"
                                    : fmt::format(" with {}", fmt::join(rivals, " and "));
    return fmt::format("no test of `{}` has `{}`{}.{}", pins_[0]->word, pins_[at]->segment, company,
                       valid_values(at));
  }

  const Family& family_;
  Pins pins_;
  std::vector<bool> is_given_;
  std::size_t last_axis_ = 0;
  std::string flaw_;  // the first in the spelling
  std::size_t flawed_axis_ = 0;
};

bool is_any_name(std::string_view name) {
  return parse_name(name) || parse_name(name, shader_families());
}

std::string advice_on_shape(std::string_view name) {
  constexpr std::size_t most_guesses = 5;
  std::string shape(name.substr(0, name.find('.')));
  const std::string rest(name.substr(shape.size()));
  const std::string flaw = fmt::format("`{}` is not a shape.", shape);
  std::vector<std::string> shapes;
  std::vector<std::string> fitting;
  for (const Family* family : every_family()) {
    for (const std::string& word : words_of_axis(family->axes[0])) {
      shapes.push_back(word);
      if (is_any_name(word + rest)) fitting.push_back(word);
    }
  }
  if (!fitting.empty()) {
    return fmt::format("{}{}\n  With these segments the shape can be {}.", flaw,
                       did_you_mean(shape, fitting), one_of(fitting));
  }
  if (const std::vector<std::string> members = shapes_of_family(shape); !members.empty()) {
    return fmt::format("`{}` is a family, and a name begins with one of its shapes: {}.", shape,
                       one_of(members));
  }
  std::ranges::replace(shape, '+', '_');  // as in herd's 2+2W
  std::vector<std::string> close = close_words(shape, shapes);
  if (close.empty()) return "";
  close.resize(std::min(close.size(), most_guesses));
  return fmt::format("{} Did you mean {}?", flaw, one_of(close));
}

}  // namespace
}  // namespace suite

std::string advice_on_name(std::string_view name) {
  const std::vector<std::string_view> segments = suite::split(name, '.');
  for (const suite::Family* family : suite::every_family()) {
    if (suite::value_where(family->axes[0], &suite::AxisValue::word, segments[0]) != nullptr)
      return suite::Misspelling(*family, segments).advice();
  }
  return suite::advice_on_shape(name);
}

std::vector<std::string> shapes_of_family(std::string_view family) {
  for (const suite::Family* each : suite::every_family()) {
    if (each->name == family) return suite::words_of_axis(each->axes[0]);
  }
  return {};
}

std::vector<std::string> known_segments() {
  std::set<std::string> segments;
  for (const suite::Family* family : suite::every_family()) {
    for (const suite::Axis& axis : family->axes) {
      for (const suite::AxisValue& value : axis.values) segments.insert(value.segment);
    }
  }
  segments.erase("");
  return {segments.begin(), segments.end()};
}

}  // namespace litmus::generators
