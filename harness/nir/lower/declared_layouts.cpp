#include "harness/nir/lower/declared_layouts.h"

#include <algorithm>

#include "harness/nir/lower/type_names.h"

namespace litmus::nir {
namespace {

using script::GlobalVariable;
using script::Type;

bool has_mode(const GlobalVariable& variable, std::string_view mode) {
  using Kind = script::Binding::Kind;
  if (mode == "push_const") return variable.storage == spv::StorageClass::PushConstant;
  if (mode == "shared") return variable.storage == spv::StorageClass::Workgroup;
  if (!variable.binding) return false;
  if (variable.resource().kind == Type::Kind::image) return mode == "image" || mode == "uniform";
  return mode == (variable.descriptor == Kind::uniform ? "ubo" : "ssbo");
}

}  // namespace

DeclaredLayouts::DeclaredLayouts(Builder& builder)
    : builder_(builder), module_(builder.dispatch.spirv) {}

bool DeclaredLayouts::has_workgroup_blocks() const {
  return std::ranges::any_of(module_.variables(), [&](const GlobalVariable& each) {
    return has_mode(each, "shared") &&
           module_.annotations().has(each.type->id, spv::Decoration::Block);
  });
}

// The places of a resource are its location, the driver's, and its binding.
std::vector<const GlobalVariable*> DeclaredLayouts::variables(const Variable& variable) const {
  std::vector<const GlobalVariable*> found;
  for (const GlobalVariable& each : module_.variables()) {
    if (has_mode(each, variable.mode) &&
        (!each.binding ||
         (variable.places.size() == 3 && variable.places[2] == std::to_string(*each.binding))))
      found.push_back(&each);
  }
  const auto has_other_name = [&](const GlobalVariable* each) {
    return module_.annotations().name(each->id) != without_serial(variable.name);
  };
  if (!std::ranges::all_of(found, has_other_name)) std::erase_if(found, has_other_name);
  return found;
}

const GlobalVariable& DeclaredLayouts::variable(const Variable& variable) const {
  const std::vector<const GlobalVariable*> found = variables(variable);
  if (found.empty() || !std::ranges::all_of(found, [&](const GlobalVariable* each) {
        return each->set == found[0]->set;
      }))
    builder_.refuse("the text does not say which of the module's variables this is");
  return *found[0];
}

DeclaredLayouts::Types DeclaredLayouts::blocks_at(std::uint32_t set, std::uint32_t binding) const {
  Types blocks;
  for (const GlobalVariable& each : module_.variables())
    if (each.set == set && each.binding == binding) blocks.push_back(&each.resource());
  return blocks;
}

bool DeclaredLayouts::is_named(const Type& type, std::string_view name) const {
  if (type.kind == Type::Kind::structure) {
    const std::string own = module_.annotations().name(type.id);
    name = without_serial(name);
    return own.empty() ? name == "block" || name == "struct" || name == "type" : name == own;
  }
  if (type.is_array()) {
    const std::optional<ArrayName> array = array_name(name);
    return array && array->length == type.length && is_named(*type.element, array->element);
  }
  const std::optional<NumericName> numeric = numeric_name(name);
  if (!numeric || type.kind == Type::Kind::pointer) return numeric.has_value();
  return numeric->is_matrix == (type.kind == Type::Kind::matrix) &&
         numeric->components == std::max<std::uint64_t>(type.length, 1) &&
         numeric->bits == std::max<unsigned>(type.scalar.bits, 8);
}

// Types of one name in the text have one layout, so a variable of this type settles it.
DeclaredLayouts::Types DeclaredLayouts::named(std::string_view type) const {
  Types found;
  if (numeric_name(type)) return found;
  for (const Variable& declared : builder_.shader.variables) {
    if (declared.type != type) continue;
    for (const GlobalVariable* each : variables(declared))
      if (is_named(*each->type, type)) found.push_back(each->type);
  }
  if (!found.empty()) return found;
  const script::Annotations& annotations = module_.annotations();
  builder_.code.spend(module_.instructions().size() / 16);
  for (const script::Inst& in : module_.instructions()) {
    if (in.opcode() < spv::Op::OpTypeArray || in.opcode() > spv::Op::OpTypeStruct) continue;
    const Type& each = module_.type(in.id(0));
    if ((annotations.has(each.id, spv::Decoration::ArrayStride) ||
         annotations.has(each.id, spv::Decoration::Offset, 0)) &&
        is_named(each, type))
      found.push_back(&each);
  }
  return found;
}

void DeclaredLayouts::add(Part& part, std::uint64_t bytes, const Type* type) const {
  if (!part.types.empty() && part.bytes != bytes)
    builder_.refuse("the text does not say which of the module's layouts this is");
  part.bytes = bytes;
  if (std::ranges::count(part.types, type) == 0) part.types.push_back(type);
}

DeclaredLayouts::Part DeclaredLayouts::member(const Types& structures, const Deref& deref) const {
  Part part;
  for (const Type* structure : structures) {
    for (std::uint32_t at = 0; at < structure->members.size(); ++at) {
      std::string name = module_.annotations().name(structure->id, at);
      if (name.empty()) name = "field" + std::to_string(at);
      const Type::Member& each = structure->members[at];
      if (name == deref.name && is_named(*each.type, deref.type)) add(part, each.offset, each.type);
    }
  }
  if (part.types.empty()) builder_.refuse("the module has no such member");
  return part;
}

DeclaredLayouts::Part DeclaredLayouts::element(const Types& composites, const Deref& deref) const {
  Part part;
  for (const Type* composite : composites) {
    if (composite->has_elements() && is_named(*composite->element, deref.type))
      add(part, composite->stride, composite->element);
  }
  if (part.types.empty()) builder_.refuse("the module has no such array");
  return part;
}

// Only in a column of a row-major matrix do they lie apart.
std::uint64_t DeclaredLayouts::component_stride(const Types& vectors, unsigned bits) const {
  Part part{.bytes = bits / 8};
  for (const Type* vector : vectors)
    if (vector->kind == Type::Kind::vector) add(part, vector->stride, vector);
  return part.bytes;
}

}  // namespace litmus::nir
