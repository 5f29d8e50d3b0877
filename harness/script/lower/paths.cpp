#include "harness/script/lower/paths.h"

#include <fmt/core.h>

#include <utility>

#include "harness/script/lower/addresses.h"

namespace litmus::script::lowering {
namespace {

std::int64_t floor_quotient(std::int64_t a, std::int64_t b) { return a / b - (a % b < 0 ? 1 : 0); }

// The last to begin at or before the offset. Members need not be in the order of their offsets.
std::size_t member_at(const Type& structure, std::int64_t offset) {
  std::size_t best = 0;
  for (std::size_t at = 1; at < structure.members.size(); ++at) {
    const auto begins = static_cast<std::int64_t>(structure.members[at].offset);
    const auto best_begins = static_cast<std::int64_t>(structure.members[best].offset);
    if (begins <= offset && (begins >= best_begins || best_begins > offset)) best = at;
  }
  return best;
}

Path path_to(std::string name, const Type& type, std::int64_t offset) {
  bool is_before_array = offset < -before_array / 2;
  if (is_before_array) offset += before_array;
  bool is_inside = true;
  const Type* part = &type;
  while (part->has_elements() || !part->members.empty()) {
    std::int64_t at = 0;
    if (part->has_elements()) {
      const bool is_row_major =
          part->kind == Type::Kind::matrix && part->stride < part->element->stride;
      const auto row = static_cast<std::int64_t>(part->element->stride);
      at = floor_quotient(is_row_major ? offset % row : offset, part->stride);
      name += fmt::format("[{}]", at);
      is_before_array = false;
      is_inside = is_inside && at >= 0 && (part->length == 0 || std::cmp_less(at, part->length));
    } else {
      at = is_before_array ? part->members.size() - 1 : member_at(*part, offset);
      name = member_path(name, *part, at);
    }
    const Type::Member next = part->part(at);
    offset -= static_cast<std::int64_t>(next.offset);
    part = next.type;
  }
  if (offset == 0) return {name, part, is_inside};
  return {fmt::format("{}, byte {}", name, offset)};
}

}  // namespace

std::string member_path(const std::string& whole, const Type& structure, std::size_t member) {
  const std::string& name = structure.members[member].name;
  if (name.empty()) return fmt::format("{}[{}]", whole, member);
  return whole.empty() ? name : whole + "." + name;
}

Path path_in(const View& view, std::int64_t offset) {
  std::optional<Path> first;
  for (const auto& [name, type] : view.declarations) {
    Path path = type == nullptr ? Path{fmt::format("{}, byte {}", name, offset)}
                                : path_to(name, *type, offset);
    if (path.is_inside) return path;
    if (!first) first = std::move(path);
  }
  return first.value_or(Path{"a descriptor that has no variable"});
}

}  // namespace litmus::script::lowering
