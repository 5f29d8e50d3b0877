#include "harness/nir/lower/kernel_arguments.h"

#include <charconv>

namespace litmus::nir {
namespace {

// Its places are its number, its offset once the arguments are laid out, and a binding.
std::uint16_t place_of(const Builder& builder, const Variable& argument, std::size_t which) {
  std::uint16_t number = 0;
  const std::string_view text = argument.places.size() == 3 ? argument.places[which] : "";
  if (std::from_chars(text.begin(), text.end(), number).ec != std::errc{})
    builder.refuse("an argument has no place");
  return number;
}

}  // namespace

std::vector<std::uint64_t> argument_value(const Builder& builder, const Variable& argument) {
  // NIR widens a vector of three to four.
  if (argument.name == "base_workgroup_id" || argument.name == "base_global_invocation_id")
    return {0, 0, 0, 0};
  const generators::Binding* const binding =
      builder.dispatch.find_binding(0, place_of(builder, argument, 0));
  if (binding == nullptr || argument.type != "uint64_t") builder.refuse("unknown argument");
  return {builder.address_of(*binding)};
}

std::uint64_t add_argument_table(Builder& builder) {
  std::vector<std::uint32_t> words;
  for (const Variable& each : builder.shader.variables) {
    if (each.mode != "uniform") continue;
    std::size_t at = place_of(builder, each, 1) / sizeof words[0];
    for (const std::uint64_t component : argument_value(builder, each)) {
      words.resize(std::max(words.size(), at + 2));
      words[at++] = static_cast<std::uint32_t>(component);
      words[at++] = static_cast<std::uint32_t>(component >> 32);
    }
  }
  if (words.empty()) builder.refuse("the text declares no arguments");
  return builder.add_table(words);
}

}  // namespace litmus::nir
