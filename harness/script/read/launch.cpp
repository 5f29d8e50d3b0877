#include "harness/script/read/launch.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "harness/script/read/limits.h"
#include "harness/script/read/source_text.h"
#include "litmus/format/format.h"

namespace litmus::script {
namespace {

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
    end = text.find(separator);
    parts.push_back(trimmed(text.substr(0, end)));
  }
  return parts;
}

Launch::Values option_named(std::string_view name, std::string_view argument) {
  constexpr std::size_t longest = 40;
  return {fmt::format("{} {}{}", name, argument.substr(0, longest),
                      argument.size() > longest ? "..." : "")};
}

void parse_values(Launch::Values& values, std::string_view list) {
  for (const std::string_view each : split(list, ',')) {
    const auto number = parse_number(each == "true" ? "1" : each == "false" ? "0" : each);
    if (!number) {
      values.fail("expected a number such as 7, -7, 0x1f or 1.5, found " + in_quotes(each));
    }
    values.numbers.push_back(*number);
  }
}

std::array<std::uint32_t, 3> parse_groups(std::string_view text) {
  const Launch::Values option = option_named("--groups", text);
  const std::vector<std::string_view> parts = split(text, ',');
  std::array<std::uint32_t, 3> groups{1, 1, 1};
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const std::uint32_t count = parse_word(parts[i]).value_or(0);
    if (count == 0 || i >= groups.size()) option.fail("expected X[,Y,Z], each at least 1");
    groups[i] = count;
  }
  if (!can_count(groups)) option.fail("expected fewer than 2^32 workgroups");
  return groups;
}

void parse_buffer_option(Launch& launch, std::string_view text) {
  Launch::Values values = option_named("--buffer", text);
  const std::vector<std::string_view> sides = split(text, '=');
  const std::vector<std::string_view> place = split(sides[0], ':');
  const auto set = parse_word(place.size() == 1 ? "0" : place[0]);
  const auto binding = parse_word(place.back());
  if (sides.size() != 2 || place.size() > 2 || !set || !binding) {
    values.fail("expected [SET:]BINDING=V,...");
  }
  parse_values(values, sides[1]);
  if (!launch.buffers.emplace(std::pair(*set, *binding), values).second) {
    values.fail("that binding is given twice");
  }
}

void parse_spec_option(Launch& launch, std::string_view text) {
  Launch::Values values = option_named("--spec", text);
  const std::vector<std::string_view> sides = split(text, '=');
  const auto id = parse_word(sides[0]);
  if (sides.size() != 2 || !id) values.fail("expected ID=V, where ID is a constant_id");
  parse_values(values, sides[1]);
  if (values.numbers.size() != 1) values.fail("expected one value");
  if (!launch.specs.emplace(*id, values).second) values.fail("that constant is given twice");
}

void check_define(std::string_view text) {
  const std::string_view name = text.substr(0, text.find_first_of("=("));
  if (name.empty() || std::isdigit(static_cast<unsigned char>(name[0])) != 0 ||
      !std::ranges::all_of(name, is_word_character) || text.find('\n') != std::string_view::npos) {
    option_named("-D", text).fail("expected NAME[=VALUE]");
  }
}

}  // namespace

std::uint64_t Launch::Values::bits(std::size_t index, ScalarType type) const {
  const Number& number = numbers[index];
  if (is_float(type) && number.form == Number::Form::hexadecimal && number.value >= 0) {
    type.kind = ScalarType::Kind::unsigned_integer;
  }
  if (const auto result = bits_of(number, type)) return *result;
  fail(fmt::format("the shader takes {} where {} is given", describe_scalar(type), number.value));
}

void Launch::Values::fail(std::string_view message) const {
  throw ParseError(fmt::format("{}: {}", option, message));
}

bool is_subgroup_size(std::uint32_t size) {
  return std::has_single_bit(size) && size <= input_limits::subgroup_size;
}

bool can_count(const std::array<std::uint32_t, 3>& groups) {
  return static_cast<double>(groups[0]) * groups[1] * groups[2] < 0x1p32;
}

Launch parse_launch(const LaunchOptions& options) {
  Launch launch{.subgroup_size = options.subgroup_size};
  if (!options.groups.empty()) launch.groups = parse_groups(options.groups);
  if (options.subgroup_size && !is_subgroup_size(*options.subgroup_size)) {
    option_named("--subgroup-size", std::to_string(*options.subgroup_size))
        .fail(fmt::format("expected a power of two up to {}", input_limits::subgroup_size));
  }
  for (const std::string& each : options.buffers) parse_buffer_option(launch, each);
  for (const std::string& each : options.specs) parse_spec_option(launch, each);
  for (const std::string& each : options.defines) check_define(each);
  if (!options.push.empty()) {
    launch.push = option_named("--push", options.push);
    parse_values(*launch.push, options.push);
  }
  return launch;
}

std::vector<std::string> LaunchOptions::as_arguments() const {
  std::vector<std::string> arguments;
  const auto add = [&](const char* name, const std::string& value) {
    if (!value.empty()) arguments.insert(arguments.end(), {name, value});
  };
  add("--groups", groups);
  if (subgroup_size) add("--subgroup-size", std::to_string(*subgroup_size));
  for (const std::string& each : buffers) add("--buffer", each);
  for (const std::string& each : specs) add("--spec", each);
  add("--push", push);
  for (const std::string& each : defines) add("-D", each);
  for (const std::string& each : include_folders) add("-I", each);
  return arguments;
}

}  // namespace litmus::script
