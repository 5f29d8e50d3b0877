// The words here are in users' baselines: add to them, and change none.
#include "generators/suite/axis.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cassert>
#include <span>

namespace litmus::generators::suite {
namespace {

using namespace std::string_view_literals;

// Each in the order of its enum.
constexpr std::array place_words{"alone"sv,    "same_sg"sv,     "same_wg"sv,
                                 "cross_wg"sv, "first_apart"sv, "last_apart"sv};
constexpr std::array scope_words{"sg"sv, "wg"sv, "qf"sv, "dv"sv};
constexpr std::array sync_words{
    "relaxed"sv,       "atomic"sv,        "fence"sv,   "atomic_fence"sv,  "fence_atomic"sv,
    "via_semantics"sv, "via_both"sv,      "rmw"sv,     "rmw_fence"sv,     "barrier"sv,
    "sg_barrier"sv,    "fence_barrier"sv, "seq_cst"sv, "seq_cst_fence"sv, "split"sv};
constexpr std::array memory_words{"buffer"sv, "physical"sv, "workgroup"sv, "image"sv};
constexpr std::array mask_words{
    "none"sv,  "buffer"sv,       "workgroup"sv,       "buffer_workgroup"sv,
    "image"sv, "buffer_image"sv, "workgroup_image"sv, "all"sv};
constexpr std::array availability_words{"atomic"sv,     "plain"sv,      "nonprivate"sv,
                                        "access"sv,     "sem"sv,        "access_sem"sv,
                                        "sem_access"sv, "unused_load"sv};
constexpr std::array operator_words{"add"sv,  "sub"sv,      "mul"sv, "div"sv, "and"sv,
                                    "or"sv,   "xor"sv,      "min"sv, "max"sv, "umin"sv,
                                    "umax"sv, "exchange"sv, "cas"sv};
constexpr std::array helper_words{"from_start"sv, "demoted"sv, "demoted_late"sv,
                                  "demoted_if_set"sv};
constexpr std::array form_words{
    "plain"sv,           "branch"sv,       "spin"sv,        "unused_acquire"sv, "unused_result"sv,
    "uniform"sv,         "neighbours"sv,   "vector"sv,      "packed"sv,         "early_load"sv,
    "early_neighbour"sv, "overwrite"sv,    "readonly"sv,    "writeonly"sv,      "call_payload"sv,
    "call_sync"sv,       "fence_before"sv, "fence_after"sv, "mixed_scopes"sv};
constexpr std::array shading_words{"pixel"sv, "sample"sv};
constexpr std::array addressing_words{"constant"sv, "opaque"sv};

// Whether a name leaves out the axis when it has its enum's first value.
enum class FirstValue : std::uint8_t { is_spelt, is_default };

template <auto Field>
Axis axis_without_values(std::string_view name, Rule fits) {
  return {.name = name,
          .fits = fits,
          .get = [](const Choice& choice) { return static_cast<unsigned>(choice.*Field); },
          .set =
              [](Choice& choice, unsigned code) {
                choice.*Field = static_cast<std::remove_reference_t<decltype(choice.*Field)>>(code);
              }};
}

// Without `words`, the values are spelt as numbers.
template <auto Field, typename T>
Axis make_axis(std::string_view name, std::span<const std::string_view> words,
               const std::vector<T>& values, Rule fits, FirstValue first = FirstValue::is_spelt) {
  Axis axis = axis_without_values<Field>(name, fits);
  for (const T value : values) {
    const auto code = static_cast<unsigned>(value);
    const std::string word = words.empty() ? std::to_string(code) : std::string(words[code]);
    const bool is_default = code == 0 && first == FirstValue::is_default;
    axis.values.push_back({code, word, is_default ? "" : fmt::format("{}_{}", name, word)});
  }
  return axis;
}

}  // namespace

const AxisValue& Axis::value_in(const Choice& choice) const {
  const auto found = std::ranges::find(values, get(choice), &AxisValue::code);
  assert(found != values.end());
  return *found;
}

Axis shape_axis(const std::vector<std::string>& names) {
  Axis axis = axis_without_values<&Choice::shape>("shape", nullptr);
  for (unsigned code = 0; code < names.size(); ++code) {
    if (!names[code].empty()) axis.values.push_back({code, names[code], names[code]});
  }
  return axis;
}

Axis place_axis(const std::vector<Place>& values, Rule fits) {
  return make_axis<&Choice::place>("place", place_words, values, fits, FirstValue::is_default);
}

Axis scope_axis(const std::vector<Scope>& values, Rule fits) {
  return make_axis<&Choice::scope>("scope", scope_words, values, fits);
}

Axis inner_scope_axis(const std::vector<Scope>& values, Rule fits) {
  return make_axis<&Choice::inner_scope>("inner", scope_words, values, fits);
}

Axis sync_axis(const std::vector<Sync>& values, Rule fits) {
  return make_axis<&Choice::sync>("sync", sync_words, values, fits);
}

Axis payload_axis(const std::vector<MemoryKind>& values, Rule fits) {
  return make_axis<&Choice::payload>("payload", memory_words, values, fits);
}

Axis flag_axis(const std::vector<MemoryKind>& values, Rule fits) {
  return make_axis<&Choice::flag>("flag", memory_words, values, fits);
}

Axis mask_axis(const std::vector<Mask>& values, Rule fits) {
  return make_axis<&Choice::mask>("mask", mask_words, values, fits, FirstValue::is_default);
}

Axis availability_axis(const std::vector<Availability>& values, Rule fits) {
  return make_axis<&Choice::availability>("avail", availability_words, values, fits);
}

Axis operator_axis(const std::vector<Operator>& values, Rule fits) {
  return make_axis<&Choice::op>("op", operator_words, values, fits);
}

Axis helper_axis(const std::vector<Helper>& values, Rule fits) {
  return make_axis<&Choice::helper>("helper", helper_words, values, fits);
}

Axis base_axis(const std::vector<std::uint16_t>& values) {
  return make_axis<&Choice::base>("base", {}, values, nullptr);
}

Axis gap_axis(const std::vector<std::uint16_t>& values) {
  return make_axis<&Choice::gap>("gap", {}, values, nullptr);
}

Axis form_axis(const std::vector<Form>& values, Rule fits) {
  return make_axis<&Choice::form>("form", form_words, values, fits, FirstValue::is_default);
}

Axis shading_axis() {
  return make_axis<&Choice::shading>("shading", shading_words,
                                     std::vector{Shading::pixel, Shading::sample}, nullptr,
                                     FirstValue::is_default);
}

Axis addressing_axis(Rule fits) {
  return make_axis<&Choice::addressing>("addr", addressing_words,
                                        std::vector{Addressing::constant, Addressing::opaque}, fits,
                                        FirstValue::is_default);
}

}  // namespace litmus::generators::suite
