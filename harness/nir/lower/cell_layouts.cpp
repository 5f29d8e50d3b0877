#include "harness/nir/lower/cell_layouts.h"

#include <fmt/core.h>

#include "harness/nir/lower/type_names.h"
#include "litmus/limits.h"

namespace litmus::nir {
namespace {

constexpr std::uint64_t most_cells = 1U << 18U;
constexpr std::uint64_t most_rows = 4;

}  // namespace

CellLayouts::CellLayouts(const Shader& shader) {
  for (const Function& function : shader.functions) {
    std::map<ValueId, std::string_view> types;
    for (const Block& block : function.blocks) {
      for (const Instruction& each : block.instructions) {
        if (each.kind != Instruction::Kind::deref) continue;
        types[each.result->id] = each.deref.type;
        if (each.name == "deref_struct" || each.name == "deref_array")
          parts_[types[each.sources[0].id]].emplace(each.deref.name, each.deref.type);
      }
    }
  }
}

std::uint64_t CellLayouts::cells(std::string_view type, std::size_t depth) {
  if (const auto known = cells_.find(type); known != cells_.end()) return known->second;
  if (depth > limits::nesting)
    throw LimitExceeded(fmt::format("types are nested more than {} deep", limits::nesting));
  const auto parts = parts_.find(type);
  const bool has_parts = parts != parts_.end();
  std::uint64_t count = 0;
  if (has_parts && !parts->second.contains("")) {
    for (const auto& [name, member] : parts->second) count += cells(member, depth + 1);
  } else if (const std::optional<ArrayName> array = array_name(type)) {
    count = array->length *
            cells(has_parts ? parts->second.at("") : std::string_view(array->element), depth + 1);
  } else if (const std::optional<NumericName> numeric = numeric_name(type)) {
    count = numeric->components * (numeric->is_matrix ? most_rows : 1);
  } else {
    count = 1;  // a handle, or a structure that nothing looks into
  }
  if (count > most_cells)
    throw LimitExceeded(fmt::format("a variable has more than {} scalars", most_cells));
  cells_.emplace(type, count);
  return count;
}

std::uint64_t CellLayouts::offset(std::string_view structure, std::string_view member) {
  std::uint64_t before = 0;
  for (const auto& [name, type] : parts_[structure]) {
    if (name == member) break;
    before += cells(type);
  }
  return before;
}

}  // namespace litmus::nir
