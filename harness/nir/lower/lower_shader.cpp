// Who lowers which instruction.
#include "harness/nir/lower/lower_shader.h"

#include <fmt/core.h>

#include <algorithm>

#include "generators/shader/lowering/thread_map.h"
#include "harness/nir/drivers/rules.h"
#include "harness/nir/lower/join_stores.h"
#include "harness/script/lower/tidy.h"
#include "litmus/limits.h"

namespace litmus::nir {
namespace {

std::vector<Vector> all_sources(const Builder& builder) {
  std::vector<Vector> sources;
  sources.reserve(builder.instruction().sources.size());
  for (std::size_t at = 0; at < builder.instruction().sources.size(); ++at) {
    sources.push_back(builder.source(at));
  }
  return sources;
}

}  // namespace

Builder::Builder(const Shader& text, Form stage, const Machine& target,
                 const generators::Dispatch& launch, Busy count)
    : shader(text), form(stage), machine(target), dispatch(launch), busy(count), origins_{""} {
  add_memories();
  if (dispatch.stage == ShaderStage::fragment) start_helpers();
  const bool has_rules = machine.driver != nullptr && machine.driver->rules != nullptr;
  rules_ = has_rules ? machine.driver->rules(*this) : std::make_unique<Rules>(*this);
  early_forms_ = early_forms(*this);
}

void Builder::lower(const Instruction& instruction) {
  using Kind = Instruction::Kind;
  if (instruction.kind == Kind::constant) {
    Registers components;
    for (const std::uint64_t bits : instruction.constants) components.push_back(constant(bits));
    return define(std::move(components));
  }
  if (instruction.kind == Kind::undefined) {
    return define(Registers(result().components, code.constant(script::lowering::undefined)));
  }
  if (instruction.kind == Kind::alu) {
    if (script::Computed computed = lower_alu(code, instruction, all_sources(*this))) {
      return define(std::move(*computed), instruction.name == "mov" ? source(0).note : 0);
    }
  }
  if ((early_forms_ != nullptr && early_forms_->lower(instruction)) || rules_->lower(instruction) ||
      lower_common(instruction)) {
    return require_attributes_read();
  }
  if (instruction.kind == Kind::intrinsic) {
    script::Computed computed =
        lower_across_lanes(code, instruction, all_sources(*this), lane(), machine.subgroup_size);
    if (computed) {
      // It has read all but the last, which concerns inactive lanes. A derivative's attributes
      // only tell the passes what they may do with floats.
      ignore({"reduction_op", "cluster_size", "swizzle_mask", "base", "fetch_inactive"});
      if (!instruction.name.starts_with("dd")) require_attributes_read();
      return define(std::move(*computed));
    }
  }
  refuse(instruction.kind == Kind::intrinsic ? "unknown intrinsic" : "unknown operation");
}

Register Builder::across_lanes(std::string_view name, std::uint8_t bits,
                               std::optional<Vector> source) {
  const Instruction made{.kind = Instruction::Kind::intrinsic,
                         .name = name,
                         .result = Definition{.bits = bits},
                         .line = instruction_->line};
  std::vector<Vector> sources;
  if (source) sources.push_back(std::move(*source));
  return lower_across_lanes(code, made, sources, lane(), machine.subgroup_size).value().at(0);
}

bool Builder::lower_common(const Instruction& instruction) {
  if (instruction.kind == Instruction::Kind::texture) return lower_texel_fetch();
  if (instruction.kind != Instruction::Kind::intrinsic) return false;
  const std::string_view name = instruction.name;
  if (name == "barrier") {
    lower_barrier();
    return true;
  }
  for (const std::string_view prefix : {"bindless_image_", "image_deref_", "image_"}) {
    if (!name.starts_with(prefix)) continue;
    const std::optional<Register> binding = ask(&Vocabulary::image, 0);
    if (!binding) refuse("unknown form of image handle");
    return lower_image(name.substr(prefix.size()), *binding);
  }
  return name == "nop" || lower_memory_intrinsic(name) || lower_id(name) ||
         lower_fragment_intrinsic(name);
}

Lowered Builder::finish() && {
  code.append({.kind = operational::Step::Kind::end});
  operational::Dispatch lowered{
      .code = std::move(code).finish(),
      .workgroups = static_cast<std::uint32_t>(dispatch.workgroups.count()),
      .workgroup_size = static_cast<std::uint32_t>(dispatch.workgroup_size.count()),
      .subgroup_size = machine.subgroup_size};
  if (dispatch.stage == ShaderStage::fragment) {
    lowered.workgroup_size = lowered.subgroup_size = generators::quad_lanes;
  }
  join_stores(lowered.code);
  script::lowering::tidy(lowered.code, needless_if_unused_);
  for (std::size_t object = 0; object < objects_.size(); ++object) {
    lowered.windows.push_back({.object = operational::ObjectId(object)});
  }
  Lowered result{{.objects = std::move(objects_), .chains = machine.chains}, std::move(origins_)};
  result.workload.dispatches.push_back(std::move(lowered));
  return result;
}

Lowered lower_shader(const Shader& shader, Form form, const Machine& machine,
                     const generators::Dispatch& dispatch, Busy busy) {
  if (dispatch.workgroups.count() > limits::invocations / dispatch.workgroup_size.count()) {
    throw LimitExceeded(
        fmt::format("the dispatch has more than {} invocations", limits::invocations));
  }
  Builder builder(shader, form, machine, dispatch, busy);
  const auto entry = std::ranges::find_if(shader.functions, &Function::is_entry_point);
  if (entry == shader.functions.end()) builder.refuse("the shader has no entry point");
  // A driver launches what the NIR says, and the model what the dispatch does.
  const std::string_view size = builder.header("workgroup_size");
  const auto [x, y, z] = dispatch.workgroup_size;
  if (const std::string launched = fmt::format("{}, {}, {}", x, y, z);
      form == Form::final && dispatch.stage == ShaderStage::compute &&
      dispatch.memory_model != MemoryModel::opencl && !size.empty() && size != launched) {
    throw Unknown("expected workgroups of " + launched, fmt::format("workgroup_size: {}", size));
  }
  builder.call(*entry, {});
  return std::move(builder).finish();
}

}  // namespace litmus::nir
