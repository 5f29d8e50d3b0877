#include "harness/nir/lower/derefs.h"

#include <algorithm>
#include <bit>
#include <charconv>

#include "harness/nir/lower/type_names.h"
#include "litmus/limits.h"

namespace litmus::nir {
namespace {

// Tells these notes from a driver's.
constexpr std::uint32_t first_deref_note = 1U << 31U;
constexpr std::uint64_t shared_cell_bytes = 8;
constexpr std::uint64_t most_shared_bytes = 1U << 24U;

bool is_kernel(const Builder& builder) {
  return builder.dispatch.memory_model == MemoryModel::opencl;
}

// Rusticl writes the strides of a kernel's pointers only in a later pass.
std::uint64_t stride_in_kernel(std::string_view type) {
  const std::optional<NumericName> numeric = numeric_name(type);
  return numeric ? std::uint64_t{numeric->bits / 8} * std::bit_ceil(numeric->components) : 0;
}

Pointee::Kind kind_of_modes(const Builder& builder, std::string_view modes) {
  using enum Pointee::Kind;
  if (modes == "uniform" && is_kernel(builder)) return input;
  constexpr std::pair<std::string_view, Pointee::Kind> kinds[] = {
      {"function_temp", own}, {"shader_temp", own},
      {"shader_out", own},    {"shared", shared},
      {"ssbo", ssbo},         {"ubo", ubo},
      {"global", global},     {"push_const", push_constants},
      {"image", image},       {"uniform", image},
      {"system", input},      {"shader_in", input},
  };
  for (const auto& [name, kind] : kinds)
    if (name == modes) return kind;
  builder.refuse("unknown mode of variable");
}

// A float is printed to six places, which is not its value.
std::vector<std::uint64_t> initial_cells(const Builder& builder, std::string_view text,
                                         std::uint64_t cells) {
  if (text.empty()) return {};
  if (text == "null") return std::vector<std::uint64_t>(cells);
  std::vector<std::uint64_t> values;
  for (std::size_t at = 0; (at = text.find("0x", at)) != std::string_view::npos; at += 2)
    std::from_chars(&text[at] + 2, text.data() + text.size(), values.emplace_back(), 16);
  if (values.size() != cells) builder.refuse("the text does not give this variable's first value");
  return values;
}

}  // namespace

CellLayouts& Derefs::cells() { return cells_ ? *cells_ : cells_.emplace(builder_.shader); }

DeclaredLayouts& Derefs::declared() { return declared_ ? *declared_ : declared_.emplace(builder_); }

// 0 where the layout is the module's.
std::uint64_t Derefs::cell_size(Pointee::Kind kind) {
  if (kind == Pointee::Kind::shared)
    return declared().has_workgroup_blocks() ? 0 : shared_cell_bytes;
  return kind == Pointee::Kind::own || kind >= Pointee::Kind::image ? 1 : 0;
}

std::uint32_t Derefs::keep(Pointee pointee) {
  pointees_.push_back(std::move(pointee));
  return first_deref_note + static_cast<std::uint32_t>(pointees_.size() - 1);
}

std::uint32_t Derefs::note_binding(std::uint32_t set, std::uint32_t binding) {
  return keep({.kind = Pointee::Kind::ssbo, .declared = declared().blocks_at(set, binding)});
}

const Pointee* Derefs::find(const Value& value) const {
  const std::size_t at = value.note - first_deref_note;
  return at < pointees_.size() ? &pointees_[at] : nullptr;
}

const Pointee& Derefs::pointee(const Value& deref) const {
  const Pointee* const found = find(deref);
  if (found == nullptr || found->value.size() != deref.components.size())
    builder_.refuse("a source is not a deref");
  if (found->kind == Pointee::Kind::own && found->value != deref.components)
    builder_.refuse("a pointer may lead to one of several local variables");
  return *found;
}

const Variable& Derefs::variable_named(std::string_view name) const {
  for (const auto* list : {&builder_.frame().function->variables, &builder_.shader.variables}) {
    builder_.code.spend(list->size() / 16);
    const auto found = std::ranges::find(*list, name, &Variable::name);
    if (found != list->end()) return *found;
  }
  builder_.refuse("no variable has that name");
}

RegisterArray Derefs::registers_of(const Variable& variable) {
  const auto [entry, is_new] = own_.try_emplace(&variable);
  if (is_new) {
    const std::uint64_t count = cells().cells(variable.type);
    entry->second = {builder_, count, initial_cells(builder_, variable.initialiser, count)};
  }
  return entry->second;
}

// Those that start as zeros come first.
void Derefs::place_shared_variables() {
  if (shared_ != 0) return;
  const bool are_aliases = declared().has_workgroup_blocks();
  std::uint64_t end = 0;
  std::uint64_t end_of_zeros = 0;
  for (const bool is_zeroed : {true, false}) {
    for (const Variable& each : builder_.shader.variables) {
      if (each.mode != "shared" || each.initialiser.empty() == is_zeroed) continue;
      shared_offsets_[&each] = are_aliases ? 0 : end;
      if (are_aliases) {
        for (const script::Type* type : declared().named(each.type))
          end = std::max(end, type->bytes);
      } else {
        end += cells().cells(each.type) * shared_cell_bytes;
      }
    }
    if (is_zeroed) end_of_zeros = end;
  }
  if (end > most_shared_bytes) throw LimitExceeded("the shader has too much workgroup memory");
  shared_ = builder_.add_object({.bytes = std::vector<std::uint8_t>(end),
                                 .per_workgroup = true,
                                 .initialised = {0, end_of_zeros}});
}

void Derefs::lower_variable(Pointee& made, const Deref& deref) {
  using enum Pointee::Kind;
  const Variable& variable = variable_named(deref.name);
  made.variable = &variable;
  made.value = {operational::zero};
  if (made.kind == own) {
    made.registers = registers_of(variable);
  } else if (made.kind == shared) {
    place_shared_variables();
    made.value = {builder_.constant(shared_offsets_[&variable])};
  } else if (made.kind == image) {
    const script::GlobalVariable& global = declared().variable(variable);
    made.value = {resources_.first_of(global.set, global.binding.value_or(0))};
  } else if (made.kind != push_constants && made.kind != input) {
    builder_.refuse("a buffer is named with no descriptor");
  }
  if (cell_size(made.kind) == 0) made.declared = declared().named(made.type);
}

void Derefs::lower_cast(Pointee& made) {
  const Value source = builder_.source(0);
  const Pointee* const parent = find(source);
  const auto stride = static_cast<std::uint64_t>(builder_.number("ptr_stride"));
  const bool has_cells = cell_size(made.kind) != 0;
  if (parent != nullptr && parent->type == made.type && parent->kind == made.kind) {
    made = pointee(source);
  } else if (!has_cells) {
    const bool is_descriptor = parent != nullptr && parent->type.empty();
    made.declared = is_descriptor && !numeric_name(made.type) && !array_name(made.type)
                        ? parent->declared
                        : declared().named(made.type);
  } else if (made.kind == Pointee::Kind::image) {
    made.variable = parent == nullptr ? nullptr : parent->variable;
  } else if (made.kind != Pointee::Kind::shared || parent != nullptr) {
    builder_.refuse("a cast depends on a layout that the text does not give");
  }
  made.value = source.components;
  made.stride = has_cells ? cells().cells(made.type) * cell_size(made.kind) : stride;
  if (made.stride == 0 && is_kernel(builder_)) made.stride = stride_in_kernel(made.type);
}

DeclaredLayouts::Part Derefs::element(const Pointee& parent, const Deref& deref) {
  if (const std::uint64_t size = cell_size(parent.kind); size != 0)
    return {cells().cells(deref.type) * size};
  const std::optional<NumericName> vector = numeric_name(parent.type);
  if (vector && !vector->is_matrix) return {component_stride(parent, vector->bits)};
  return declared().element(parent.declared, deref);
}

void Derefs::lower_link(Pointee& made, const Instruction& instruction) {
  const Deref& deref = instruction.deref;
  const Value source = builder_.source(0);
  const Pointee& parent = pointee(source);
  made = parent;
  made.type = deref.type;
  made.value = source.components;

  DeclaredLayouts::Part part{parent.stride, parent.declared};
  Register count = builder_.constant(1);
  if (instruction.name == "deref_struct") {
    const std::uint64_t size = cell_size(made.kind);
    part = size == 0 ? declared().member(parent.declared, deref)
                     : DeclaredLayouts::Part{cells().offset(parent.type, deref.name) * size};
    made.stride = 0;
  } else {
    if (instruction.sources.size() + instruction.constants.size() != 2)
      builder_.refuse("a wildcard is not understood");
    if (instruction.name == "deref_array") part = element(parent, deref);
    if (part.bytes == 0) builder_.refuse("the text gives no stride");
    count = instruction.constants.empty() ? builder_.scalar(1)
                                          : builder_.constant(instruction.constants[0]);
    made.stride = part.bytes;
  }
  made.declared = std::move(part.types);
  const unsigned bits = builder_.result().bits;
  const std::optional<std::uint64_t> known = builder_.code.known(count);
  const std::uint64_t mask = ~std::uint64_t{0} >> (64 - bits);
  made.value.back() = builder_.add(made.value.back(),
                                   known ? builder_.constant(*known * part.bytes & mask)
                                         : builder_.multiply(count, part.bytes, bits),
                                   bits);
}

void Derefs::lower(const Instruction& instruction) {
  Pointee made{.kind = kind_of_modes(builder_, instruction.deref.modes),
               .type = instruction.deref.type};
  if (instruction.name == "deref_var")
    lower_variable(made, instruction.deref);
  else if (instruction.name == "deref_cast")
    lower_cast(made);
  else
    lower_link(made, instruction);
  Registers value = made.value;
  builder_.define(std::move(value), keep(std::move(made)));
}

Register Derefs::address(const Value& deref) {
  const Pointee::Kind kind = pointee(deref).kind;
  const Registers& words = deref.components;
  if (kind == Pointee::Kind::shared) {
    place_shared_variables();
    return builder_.offset(builder_.constant(shared_), words.back());
  }
  if (kind == Pointee::Kind::push_constants)
    return builder_.offset(builder_.constant(builder_.push_constants()), words.back());
  if (cell_size(kind) != 0) builder_.refuse("the variable is not in memory");
  if (deref.bits == 64 && words.size() == 1) return words[0];
  if (words.size() == 4) return builder_.offset(builder_.pack(words[0], words[1]), words[3]);
  if (kind == Pointee::Kind::global || words.size() == 1 ||
      !builder_.uses("load_vulkan_descriptor"))
    builder_.refuse("unknown format of address");
  return builder_.offset(resources_.address(words[0]), words.back());
}

std::uint64_t Derefs::component_stride(const Pointee& vector, unsigned bits) {
  const std::uint64_t size = cell_size(vector.kind);
  return size != 0 ? size : declared().component_stride(vector.declared, bits);
}

}  // namespace litmus::nir
