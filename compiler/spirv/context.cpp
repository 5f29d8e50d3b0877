#include "compiler/spirv/context.h"

#include <fmt/core.h>

#include "compiler/limits.h"

namespace litmus::compiler::spirv {

const Value& Context::value(Id id) const {
  if (const auto found = values_.find(id); found != values_.end()) return found->second;
  if (const auto found = unsupported_.find(id); found != unsupported_.end()) {
    unsupported(found->second);
  }
  invalid(fmt::format("expected %{} to be a value defined earlier", slot(id)));
}

const Operands& Context::words(Id id, std::size_t count) const {
  const Operands& found = value(id).words;
  if (found.size() != count) {
    invalid(fmt::format("expected %{} to have {} words, not {}", slot(id), count, found.size()));
  }
  return found;
}

Operand Context::index(Id id) const {
  const Value& integer = value(id);
  if (integer.type->kind != Type::Kind::scalar) {
    invalid(fmt::format("expected %{} to be a scalar", slot(id)));
  }
  return integer.words[0];
}

Word Context::constant(Id id) const {
  const Operand found = index(id);
  if (!found.is_constant())
    unsupported(fmt::format("a value of %{} that is not constant", slot(id)));
  return found.bits;
}

const Type& Context::pointee(const Value& pointer) const {
  if (!pointer.type->is_pointer()) invalid("expected a pointer");
  return types[pointer.type->pointee];
}

void Context::define(const Inst& in, Operands words, Qualifiers qualifiers) {
  const Type& type = result_type(in);
  if (type.kind == Type::Kind::other) unsupported(type.name);
  max_value_words.check(type.words);
  max_translated_words.check(defined_words_ += type.words);
  if (words.size() != type.words) {
    invalid(fmt::format("the operands of {} do not make its result type", in.name()));
  }
  if (!values_.try_emplace(in.result(), Value{&type, std::move(words), qualifiers}).second) {
    invalid(fmt::format("%{} is defined twice", slot(in.result())));
  }
}

// Under GLSL450 an access means what its declaration says, so that must be known. A physical
// pointer has none: the members that it leads to carry the decorations.
void Context::define(const Inst& in, Operands words, std::initializer_list<Id> sources) {
  const Type& type = result_type(in);
  const bool has_declaration =
      type.kind == Type::Kind::image ||
      (type.kind == Type::Kind::pointer && (type.storage == spv::StorageClass::StorageBuffer ||
                                            type.storage == spv::StorageClass::Uniform));
  if (has_declaration && sources.size() == 0) {
    require_alike({}, {.coherent = decorations.anything_is_coherent()});
  }
  std::optional<Qualifiers> agreed;
  for (const Id source : sources) {
    const auto [coherent, is_volatile, non_writable, non_readable] = value(source).qualifiers;
    if (agreed) require_alike(*agreed, {coherent, is_volatile});
    agreed = {coherent, is_volatile};
  }
  define(in, std::move(words), agreed.value_or(Qualifiers{}));
}

void Context::require_alike(const Qualifiers& a, const Qualifiers& b) const {
  if (shader.memory_model != MemoryModel::glsl450) return;
  if (a.coherent != b.coherent || a.is_volatile != b.is_volatile) {
    unsupported("a pointer or image that may or may not be Coherent or Volatile");
  }
}

void Context::define_unsupported(Id id, std::string feature) {
  unsupported_[id] = std::move(feature);
}

VariableId Context::add_variable(Variable variable, std::string_view stem) {
  const auto id = static_cast<VariableId>(shader.variables.size());
  variable.name = std::string(stem) + std::to_string(slot(id));
  shader.variables.push_back(std::move(variable));
  return id;
}

bool translate_expression(Context& context, const Inst& in) {
  return translate_pointer(context, in) || translate_composite(context, in) ||
         translate_wide_arithmetic(context, in) || translate_arithmetic(context, in) ||
         translate_extended(context, in);
}

}  // namespace litmus::compiler::spirv
