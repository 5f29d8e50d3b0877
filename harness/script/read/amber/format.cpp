#include "harness/script/read/amber/format.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace litmus::script::amber {
namespace {

using Kind = ScalarType::Kind;

constexpr std::uint64_t std140_alignment = 16;

std::uint64_t std140_rounded(std::uint64_t bytes) {
  return (bytes + std140_alignment - 1) / std140_alignment * std140_alignment;
}

bool drop_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

bool drop_suffix(std::string_view& text, std::string_view suffix) {
  if (!text.ends_with(suffix)) return false;
  text.remove_suffix(suffix.size());
  return true;
}

std::uint32_t drop_number(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return parse_word(digits).value_or(0);
}

std::optional<ScalarType> sized(Kind kind, std::uint32_t bits) {
  const bool is_byte = bits == 8 && kind != Kind::floating;
  if (!is_byte && bits != 16 && bits != 32 && bits != 64) return std::nullopt;
  return ScalarType{kind, static_cast<std::uint8_t>(bits)};
}

std::optional<ScalarType> scalar_named(std::string_view name) {
  if (name == "float16") return sized(Kind::floating, 16);
  if (name == "float") return sized(Kind::floating, 32);
  if (name == "double") return sized(Kind::floating, 64);
  const Kind kind = drop_prefix(name, "u") ? Kind::unsigned_integer : Kind::signed_integer;
  const std::uint32_t bits = drop_prefix(name, "int") ? drop_number(name) : 0;
  return name.empty() ? sized(kind, bits) : std::nullopt;
}

struct Numeric {
  ScalarType scalar;
  std::uint32_t rows = 1;
  std::uint32_t columns = 1;
  bool is_array = false;
};

// Amber pads a column to four scalars, whatever their size.
Format laid_out(const Numeric& type, Layout layout) {
  const std::uint64_t bytes = size_of(type.scalar);
  const bool is_strided = layout == Layout::std140 && (type.columns > 1 || type.is_array);
  const std::uint64_t column = (is_strided || type.rows == 3 ? 4 : type.rows) * bytes;
  Format format{.size = column * type.columns,
                .alignment = (type.rows == 3 ? 4 : type.rows) * bytes,
                .spare = type.columns == 1 ? column - type.rows * bytes : 0,
                .is_scalar = type.rows == 1 && !type.is_array};
  if (is_strided) format.alignment = std140_rounded(format.alignment);
  for (std::uint32_t i = 0; i < type.rows * type.columns; ++i) {
    format.fields.push_back({i / type.rows * column + i % type.rows * bytes, type.scalar});
  }
  if (type.columns == 1 && format.spare == 0) format.channels.assign("RGBA", type.rows);
  return format;
}

std::optional<Formats> data_type(std::string_view name) {
  Numeric type{.is_array = drop_suffix(name, "[]")};
  const bool is_matrix = drop_prefix(name, "mat");
  if (is_matrix || drop_prefix(name, "vec")) {
    if (is_matrix) type.columns = drop_number(name);
    if (is_matrix && (type.columns < 2 || !drop_prefix(name, "x"))) return std::nullopt;
    type.rows = drop_number(name);
    if (type.rows < 2 || type.rows > 4 || type.columns > 4 || !drop_prefix(name, "<") ||
        !drop_suffix(name, ">")) {
      return std::nullopt;
    }
  }
  const std::optional<ScalarType> scalar = scalar_named(name);
  if (!scalar) return std::nullopt;
  type.scalar = *scalar;
  return Formats{laid_out(type, Layout::std430), laid_out(type, Layout::std140)};
}

// A packed texel is one unsigned integer.
std::optional<Format> image_format(std::string_view name) {
  if (const std::size_t pack = name.find("_PACK"); pack != std::string_view::npos) {
    const auto type = sized(Kind::unsigned_integer, parse_word(name.substr(pack + 5)).value_or(0));
    if (!type) return std::nullopt;
    return Format{.fields = {{0, *type}}, .size = size_of(*type)};
  }
  const std::string_view mode = name.substr(name.find('_') + 1);
  const std::set<std::string_view> unsigned_modes{"UINT", "UNORM", "USCALED", "SRGB"};
  const std::set<std::string_view> signed_modes{"SINT", "SNORM", "SSCALED"};
  const Kind kind = unsigned_modes.contains(mode) ? Kind::unsigned_integer
                    : signed_modes.contains(mode) ? Kind::signed_integer
                                                  : Kind::floating;
  if (kind == Kind::floating && mode != "SFLOAT") return std::nullopt;
  Format format{.is_normalised = mode.ends_with("NORM")};
  while (name.find_first_of("RGBA") == 0 && format.fields.size() < 4) {
    format.channels += name[0];
    name.remove_prefix(1);
    const std::optional<ScalarType> type = sized(kind, drop_number(name));
    if (!type || (format.size != 0 && *type != format.fields[0].type)) return std::nullopt;
    format.fields.push_back({format.size, *type});
    format.size += size_of(*type);
  }
  if (format.fields.empty() || !name.starts_with('_')) return std::nullopt;
  if (mode.ends_with("SCALED") || mode == "SRGB") format.channels.clear();
  return format;
}

struct Member {
  Token name;
  Formats formats;
  std::optional<std::uint32_t> offset;
};

// Amber pads every member to the alignment of the most aligned one, and then lets scalars move into
// the padding before them.
Format structure_of(const Scanner& in, const std::vector<Member>& members, Layout layout) {
  Format whole;
  for (const Member& member : members) {
    whole.alignment = std::max(whole.alignment, member.formats.in(layout).alignment);
  }
  for (const Member& member : members) {
    const Format& part = member.formats.in(layout);
    if (member.offset) {
      if (*member.offset < whole.size - whole.spare) {
        in.fail(member.name, "this member's OFFSET lies inside the member before it");
      }
      whole.size = *member.offset;
      whole.spare = 0;
    }
    std::uint64_t start = whole.size;
    if (part.is_scalar && part.size <= whole.spare) {
      start -= whole.spare;
      whole.spare -= part.size;
    } else {
      const std::uint64_t padded = std::max(part.size, whole.alignment);
      whole.size += padded;
      whole.spare = part.spare + padded - part.size;
    }
    for (const Format::Field& field : part.fields) {
      whole.fields.push_back({start + field.offset, field.type});
    }
  }
  return whole;
}

void pad_to(Format& format, std::uint64_t size) {
  format.size = size;
  format.spare = 0;
}

}  // namespace

Format::Field Format::field(std::uint64_t index) const {
  const Field& within = fields[index % fields.size()];
  return {index / fields.size() * size + within.offset, within.type};
}

std::optional<Formats> built_in_format(std::string_view name) {
  if (const std::optional<Format> format = image_format(name)) return Formats{*format, *format};
  return data_type(name);
}

Formats parse_format(Scanner& in, const Declared<Formats>& structures) {
  const Formats* structure = structures.find(in.peek());
  const std::optional<Formats> formats = structure ? *structure : built_in_format(in.peek());
  if (!formats) in.expected("a data type such as uint32, vec4<float> or R8G8B8A8_UNORM");
  in.take();
  return *formats;
}

Formats parse_structure(Scanner& in, Token opener, const Declared<Formats>& structures) {
  const std::uint32_t stride = in.accept("STRIDE") ? in.positive("a stride") : 0;
  in.end_statement();
  std::vector<Member> members;
  std::size_t scalars = 0;
  while (in.continues(opener)) {
    Member& member = members.emplace_back(Member{.formats = parse_format(in, structures)});
    member.name = in.name("the name of the member");
    if (in.accept("OFFSET")) member.offset = in.word("an offset");
    if (in.peek() == "ARRAY_STRIDE" || in.peek() == "MATRIX_STRIDE") {
      in.not_modelled(in.peek(), fmt::format("{}, which Amber does not apply either", in.peek()));
    }
    in.end_statement();
    scalars += member.formats.std430.fields.size();
    if (scalars > input_limits::structure_scalars) {
      in.fail(member.name, fmt::format("expected at most {} scalars in a STRUCT",
                                       input_limits::structure_scalars));
    }
  }
  if (members.empty()) in.fail(opener, "expected a STRUCT to have a member");

  Formats formats{structure_of(in, members, Layout::std430),
                  structure_of(in, members, Layout::std140)};
  formats.std140.alignment = std140_rounded(formats.std140.alignment);
  if (stride != 0) {
    if (stride < formats.std430.size) in.fail(opener, "the members are larger than the STRIDE");
    pad_to(formats.std430, stride);
    pad_to(formats.std140, std::max<std::uint64_t>(stride, formats.std140.size));
  } else if (formats.std140.size % std140_alignment != 0) {
    pad_to(formats.std140, std140_rounded(formats.std140.size));
  }
  if (formats.std140.size > input_limits::buffer_bytes)
    in.fail(opener, "this STRUCT is larger than any buffer may be");
  return formats;
}

}  // namespace litmus::script::amber
