#include "harness/script/answer/numbers.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "litmus/half.h"
#include "results/text.h"

namespace litmus::script {
namespace {

using operational::Scalar;

constexpr std::size_t most_alternatives = 8;

std::string nominal_text(std::uint64_t bits, ScalarType type) {
  const long double number = number_in(bits, type);
  if (type.kind != ScalarType::Kind::floating) {
    return number < 0 ? std::to_string(static_cast<std::int64_t>(number))
                      : std::to_string(static_cast<std::uint64_t>(number));
  }
  return type.bits == 64 ? fmt::to_string(static_cast<double>(number))
                         : fmt::to_string(static_cast<float>(number));
}

}  // namespace

long double number_in(std::uint64_t bits, ScalarType type) {
  const unsigned unused = 64 - type.bits;
  switch (type.kind) {
    case ScalarType::Kind::signed_integer:
      return static_cast<std::int64_t>(bits << unused) >> unused;
    case ScalarType::Kind::floating:
      if (type.bits == 64) return std::bit_cast<double>(bits);
      return type.bits == 16 ? from_half(bits)
                             : std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    case ScalarType::Kind::boolean:
    case ScalarType::Kind::unsigned_integer: break;
  }
  return bits << unused >> unused;
}

std::string describe_value(const Scalar& value, ScalarType type) {
  if (is_undefined(value)) return "an undefined value";
  const std::string nominal = nominal_text(value.bits, type);
  return value.error == 0 || std::isnan(number_in(value.bits, type))
             ? nominal
             : fmt::format("{} ± {:.2g}", nominal, value.error);
}

std::string describe_values(std::vector<Scalar> values, ScalarType type) {
  const auto undefined = std::ranges::find_if(values, is_undefined);
  if (undefined != values.end()) return describe_value(*undefined, type);
  const auto number = [&](const Scalar& value) { return number_in(value.bits, type); };
  std::ranges::stable_sort(values, {}, [&](const Scalar& value) {
    return std::isnan(number(value)) ? HUGE_VALL : number(value);
  });
  const auto text = [&](std::size_t at) { return describe_value(values[at], type); };
  if (values.size() == 1) return text(0);
  if (values.size() == 2) return text(0) + " or " + text(1);

  const auto follows = [&](std::size_t at) {
    return type.kind != ScalarType::Kind::floating && values[at - 1].is_exact() &&
           values[at].is_exact() && number(values[at]) - number(values[at - 1]) == 1;
  };
  std::vector<std::string> parts;
  std::size_t first = 0;
  while (first < values.size() && parts.size() < most_alternatives) {
    std::size_t end = first + 1;
    while (end < values.size() && follows(end)) ++end;
    const bool is_range = end - first > 2;
    parts.push_back(is_range ? text(first) + " to " + text(end - 1) : text(first));
    first = is_range ? end : first + 1;
  }
  const std::string rest =
      first == values.size()
          ? ""
          : fmt::format(" and {} more, up to {}", results::with_separators(values.size() - first),
                        text(values.size() - 1));
  return fmt::format("one of {}{}", fmt::join(parts, ", "), rest);
}

}  // namespace litmus::script
