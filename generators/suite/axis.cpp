#include "generators/suite/axis.h"

#include <algorithm>
#include <cassert>

#include "generators/suite/forms.h"

namespace litmus::generators::suite {

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t end = 0; (end = text.find(separator)) != std::string_view::npos;) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

const AxisValue& Axis::value_in(const Choice& choice) const {
  const auto found = std::ranges::find(values, get(choice), &AxisValue::code);
  assert(found != values.end());
  return *found;
}

AxisValue AxisWords::value(unsigned code) const {
  const std::string word =
      words.empty() ? std::to_string(code) : std::string(split(words, ' ').at(code));
  return {code, word, word == default_word ? "" : std::string(name) + '_' + word};
}

Axis shape_axis(const std::vector<std::string>& names) {
  Axis axis = AxisOf<&Choice::shape>{{"shape"}}({});
  for (unsigned code = 0; code < names.size(); ++code) {
    if (!names[code].empty()) axis.values.push_back({code, names[code], names[code]});
  }
  return axis;
}

Axis form_axis(const std::vector<Form>& values, Rule fits) {
  std::string words;
  for (const FormRow& row : form_rows) words.append(row.word) += ' ';
  return AxisOf<&Choice::form>{{"form", words, "plain"}}(values, fits);
}

Axis addressing_axis(Rule fits) {
  return AxisOf<&Choice::addressing>{{"addr", "constant opaque", "constant"}}(
      {Addressing::constant, Addressing::opaque}, fits);
}

}  // namespace litmus::generators::suite
