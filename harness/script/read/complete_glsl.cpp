#include <algorithm>
#include <cstring>

#include "harness/script/read/glsl_text.h"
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
  const auto at = [&](std::size_t operand) { return is_subgroup_scope(module, in.id(operand)); };
  // The scope of an availability or visibility operation ends its access.
  const auto after_mask = [&](std::size_t mask, auto bit) {
    return mask < in.size() && compiler::spirv::has_bit(in.word(mask), bit) && at(in.size() - 1);
  };
  switch (in.opcode()) {
    case spv::Op::OpMemoryBarrier: return at(0);
    case spv::Op::OpControlBarrier: return at(0) || at(1);
    case spv::Op::OpLoad: return after_mask(3, spv::MemoryAccessMask::MakePointerVisible);
    case spv::Op::OpStore: return after_mask(2, spv::MemoryAccessMask::MakePointerAvailable);
    case spv::Op::OpImageRead: return after_mask(4, spv::ImageOperandsMask::MakeTexelVisible);
    case spv::Op::OpImageWrite: return after_mask(3, spv::ImageOperandsMask::MakeTexelAvailable);
    case spv::Op::OpAtomicStore: return at(1);
    default: return in.name().starts_with("OpAtomic") && at(3);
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

// Gives files their own names again, and drops the copies of their text.
void tidy_sources(ModuleEdit& edit) {
  for (const Inst& in : edit.module().instructions()) {
    if (in.opcode() == spv::Op::OpString) {
      const std::string file = from_glslang_name(in.text(1));
      ModuleEdit::Words operands(file.size() / 4 + 2);
      operands[0] = in.word(0);
      std::memcpy(&operands[1], file.data(), file.size());
      edit.replace(in, in.opcode(), operands);
    } else if (in.opcode() == spv::Op::OpSource && in.size() > 3) {
      edit.replace(in, in.opcode(), {in.word(0), in.word(1), in.word(2)});
    } else if (in.opcode() == spv::Op::OpSourceContinued) {
      edit.remove(in);
    }
  }
}

}  // namespace

void complete_glsl_module(Shader& shader) {
  ModuleEdit edit(shader);
  declare_subgroup_scope(edit);
  declare_shared_bindings(edit);
  tidy_sources(edit);
  edit.apply();
}

}  // namespace litmus::script
