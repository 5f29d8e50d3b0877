#include <algorithm>

#include "harness/script/read/load_shader.h"
#include "harness/script/read/module_edit.h"

namespace litmus::script {
namespace {

bool is_subgroup_scope(const SpirvModule& module, Id id) {
  const Constant* scope = module.constant(id);
  return scope != nullptr && scope->scalars.size() == 1 &&
         scope->scalars[0].bits == static_cast<std::uint32_t>(spv::Scope::Subgroup);
}

bool has_subgroup_scope(const SpirvModule& module, const Inst& in) {
  const std::vector<Id>& ids = module.ids_used_by(in);
  const auto any_from = [&](std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < std::min(end, ids.size()); ++i) {
      if (is_subgroup_scope(module, ids[i])) return true;
    }
    return false;
  };
  switch (in.opcode()) {
    case spv::Op::OpMemoryBarrier: return any_from(0, 1);
    case spv::Op::OpControlBarrier: return any_from(0, 2);
    case spv::Op::OpLoad: return any_from(1, ids.size());
    case spv::Op::OpStore:
    case spv::Op::OpImageRead: return any_from(2, ids.size());
    case spv::Op::OpImageWrite: return any_from(3, ids.size());
    default: return in.name().starts_with("OpAtomic") && any_from(1, 2);
  }
}

// Vulkan allows subgroup scope only with a subgroup capability.
void declare_subgroup_scope(ModuleEdit& edit) {
  const SpirvModule& module = edit.module();
  constexpr auto capability = spv::Capability::GroupNonUniform;
  if (std::ranges::count(module.capabilities(), capability) == 0 &&
      std::ranges::any_of(module.instructions(),
                          [&](const Inst& in) { return has_subgroup_scope(module, in); })) {
    edit.insert_before(module.instructions().front(), spv::Op::OpCapability,
                       {static_cast<std::uint32_t>(capability)});
  }
}

// In GLSL two declarations may alias unless they are `restrict`; in SPIR-V they may only if they
// are Aliased.
void declare_shared_bindings(ModuleEdit& edit) {
  const SpirvModule& module = edit.module();
  std::map<std::pair<std::uint32_t, std::uint32_t>, int> sharers;
  for (const GlobalVariable& each : module.variables()) {
    if (each.binding) ++sharers[{each.set, *each.binding}];
  }
  const auto decoration =
      std::ranges::find(module.instructions(), spv::Op::OpDecorate, &Inst::opcode);
  const Annotations& annotations = module.annotations();
  for (const GlobalVariable& each : module.variables()) {
    if (!each.binding || sharers[{each.set, *each.binding}] == 1 ||
        annotations.has(each.id, spv::Decoration::Aliased) ||
        annotations.has(each.id, spv::Decoration::Restrict) ||
        annotations.has(each.resource().id, spv::Decoration::Restrict, 0)) {
      continue;
    }
    edit.insert_before(*decoration, spv::Op::OpDecorate,
                       {word_of(each.id), static_cast<std::uint32_t>(spv::Decoration::Aliased)});
  }
}

}  // namespace

void complete_glsl_module(Shader& shader) {
  ModuleEdit edit(shader);
  declare_subgroup_scope(edit);
  declare_shared_bindings(edit);
  edit.apply();
}

}  // namespace litmus::script
