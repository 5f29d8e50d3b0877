#include "harness/script/read/workgroup_sizes.h"

#include <fmt/core.h>

#include <algorithm>

#include "harness/script/read/descriptors.h"

namespace litmus::script {
namespace {

// Specialisation constants among the components take their values too, since arrays may be sized
// by them.
ModuleEdit::Words sized_components(ModuleEdit& edit, const Inst& before,
                                   std::span<const std::uint32_t> components,
                                   std::uint32_t invocations) {
  const SpirvModule& module = edit.module();
  ModuleEdit::Words ids;
  for (const std::uint32_t id : components) {
    const std::uint32_t size = ids.empty() ? invocations : 1;
    const Inst& component = module.definition(Id{id});
    if (is_scalar_spec_constant(component) && std::ranges::count(components, id) == 1) {
      edit.set_default(component, size);
      ids.push_back(id);
    } else {
      ids.push_back(edit.constant_before(before, module.type_of(Id{id}), size));
    }
  }
  return ids;
}

bool only_sizes_arrays(const SpirvModule& module, Id constant) {
  return std::ranges::all_of(module.instructions(), [&](const Inst& in) {
    return in.opcode() == spv::Op::OpTypeArray || in.opcode() == spv::Op::OpDecorate ||
           in.opcode() == spv::Op::OpName ||
           std::ranges::count(module.ids_used_by(in), constant) == 0;
  });
}

}  // namespace

void set_workgroup_size(ModuleEdit& edit, const EntryPoint& entry, std::uint32_t invocations) {
  const SpirvModule& module = edit.module();
  const std::vector<Inst>& all = module.instructions();
  const Inst& first_function = *std::ranges::find(all, spv::Op::OpFunction, &Inst::opcode);
  for (const Inst& in : all) {
    if (in.opcode() == spv::Op::OpConstantComposite ||
        in.opcode() == spv::Op::OpSpecConstantComposite) {
      if (module.annotations().find(in.result(), spv::Decoration::BuiltIn) !=
          static_cast<std::uint32_t>(spv::BuiltIn::WorkgroupSize)) {
        continue;
      }
      ModuleEdit::Words operands = sized_components(edit, in, in.from(2), invocations);
      operands.insert(operands.begin(), {in.word(0), in.word(1)});
      edit.replace(in, in.opcode(), operands);
    } else if (in.opcode() == spv::Op::OpExecutionModeId && in.id(0) == entry.function &&
               static_cast<spv::ExecutionMode>(in.word(1)) == spv::ExecutionMode::LocalSizeId) {
      ModuleEdit::Words operands = sized_components(edit, first_function, in.from(2), invocations);
      operands.insert(operands.begin(), {in.word(0), in.word(1)});
      edit.replace(in, in.opcode(), operands);
    } else if (in.opcode() == spv::Op::OpExecutionMode && in.id(0) == entry.function &&
               static_cast<spv::ExecutionMode>(in.word(1)) == spv::ExecutionMode::LocalSize) {
      edit.replace(in, in.opcode(), {in.word(0), in.word(1), invocations, 1, 1});
    }
  }
  if (entry.workgroup_size) return;
  const auto last_entry =
      std::ranges::find(all.rbegin(), all.rend(), spv::Op::OpEntryPoint, &Inst::opcode);
  edit.insert_before(
      *last_entry.base(), spv::Op::OpExecutionMode,
      {word_of(entry.function), static_cast<std::uint32_t>(spv::ExecutionMode::LocalSize),
       invocations, 1, 1});
}

std::vector<std::string> size_workgroup_arrays(ModuleEdit& edit, const Shader& shader,
                                               const std::set<Id>& given) {
  const SpirvModule& module = edit.module();
  const std::array<std::uint64_t, 3> size = invocations_of(module, {.shader = shader});
  const std::uint64_t length =
      std::clamp<std::uint64_t>(4 * size[0] * size[1] * size[2], 1024, 4096);

  std::map<Id, std::vector<const GlobalVariable*>> arrays;  // by their length
  for (const GlobalVariable& each : module.variables()) {
    if (each.storage == spv::StorageClass::Workgroup && each.type->kind == Type::Kind::array &&
        each.type->length == 1) {
      arrays[module.definition(each.type->id).id(2)].push_back(&each);
    }
  }
  std::vector<std::string> assumptions;
  for (const auto& [id, variables] : arrays) {
    const auto spec_id = module.annotations().find(id, spv::Decoration::SpecId);
    if (!spec_id || given.contains(id) || !only_sizes_arrays(module, id) ||
        module.type_of(id).scalar.bits < 16 ||
        std::ranges::any_of(
            variables, [&](const auto* each) { return given.contains(each->id); })) {
      continue;
    }
    edit.set_default(module.definition(id), length);
    assumptions.push_back(fmt::format("{} has {} elements (--spec {}=N)",
                                      variable_name(module, shader, *variables[0]), length,
                                      *spec_id));
  }
  return assumptions;
}

}  // namespace litmus::script
