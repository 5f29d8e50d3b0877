// An attribute that nobody read might have changed the meaning, so it is refused.
#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "harness/nir/lower/builder.h"

namespace litmus::nir {
namespace {

constexpr std::size_t most_attributes = 64;

std::optional<std::int64_t> to_number(std::string_view text) {
  const bool is_hexadecimal = text.starts_with("0x");
  const char* const end = text.data() + text.size();
  std::int64_t value = 0;
  const auto [stop, error] =
      std::from_chars(text.data() + (is_hexadecimal ? 2 : 0), end, value, is_hexadecimal ? 16 : 10);
  return error == std::errc{} && stop == end ? std::optional(value) : std::nullopt;
}

bool is_hint(std::string_view name) {
  return name == "align_mul" || name == "align_offset" || name == "range_base" || name == "range";
}

struct FlagName {
  std::string_view name;
  bool Flags::* flag = nullptr;  // null for one that only tells the passes or the caches something
};

constexpr FlagName flag_names[] = {
    {"none"},
    {"coherent", &Flags::coherent},
    {"atomic", &Flags::atomic},
    {"readonly"},
    {"writeonly"},
    {"restrict"},
    {"reorderable", &Flags::reorderable},
    {"smem-amd", &Flags::scalar_cache},
    {"volatile", &Flags::is_volatile},
    {"speculatable", &Flags::speculatable},
    {"include-helpers", &Flags::includes_helpers},
    {"skip-helpers", &Flags::skips_helpers},
    {"non-uniform"},
    {"non-temporal"},
    {"in-bounds"},
    {"keep-scalar"},
};

}  // namespace

std::optional<std::string_view> Builder::attribute(std::string_view name) {
  const std::vector<Attribute>& all = instruction_->attributes;
  for (std::size_t at = 0; at < std::min(all.size(), most_attributes); ++at) {
    if (all[at].name != name) continue;
    attributes_read_ |= std::uint64_t{1} << at;
    return all[at].value;
  }
  return std::nullopt;
}

void Builder::require_attributes_read() const {
  const std::vector<Attribute>& all = instruction_->attributes;
  for (std::size_t at = 0; at < all.size(); ++at) {
    if (at < most_attributes && (attributes_read_ >> at & 1) != 0) continue;
    if (!is_hint(all[at].name)) refuse(fmt::format("unknown attribute `{}`", all[at].name));
  }
}

std::int64_t Builder::number(std::string_view name) {
  const std::optional<std::int64_t> value = to_number(attribute(name).value_or("0"));
  if (!value) refuse(fmt::format("`{}` is not a number", name));
  return *value;
}

void Builder::ignore(std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) attribute(name);
}

Flags Builder::flags() {
  Flags flags;
  for (const std::string_view word : split_flags(attribute("access").value_or(""))) {
    const FlagName* const known = std::ranges::find(flag_names, word, &FlagName::name);
    if (known == std::end(flag_names)) refuse(fmt::format("unknown access flag `{}`", word));
    if (known->flag != nullptr) flags.*known->flag = true;
  }
  return flags;
}

std::uint32_t Builder::write_mask() {
  const std::optional<std::string_view> letters = attribute("wrmask");
  if (!letters) return ~0U;
  // A vector of more than four has the letters from `a` on.
  std::uint32_t mask = 0;
  for (const char letter : *letters) {
    std::size_t at = std::string_view("xyzw").find(letter);
    if (at == std::string_view::npos) at = std::string_view("abcdefghijklmnop").find(letter);
    if (at == std::string_view::npos) refuse("unknown write mask");
    mask |= 1U << at;
  }
  return mask;
}

std::string_view Builder::header(std::string_view name) const {
  const auto found = std::ranges::find(shader.header, name, &Attribute::name);
  return found == shader.header.end() ? std::string_view() : found->value;
}

std::uint32_t Builder::header_number(std::string_view name) const {
  const std::string_view text = header(name);
  const std::optional<std::int64_t> value = text.empty() ? 0 : to_number(text);
  if (!value || !std::in_range<std::uint32_t>(*value)) {
    throw Unknown("expected a number", fmt::format("{}: {}", name, text));
  }
  return *value;
}

std::vector<std::string_view> split_flags(std::string_view text) {
  std::vector<std::string_view> words;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find('|'), text.size());
    words.push_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return words;
}

}  // namespace litmus::nir
