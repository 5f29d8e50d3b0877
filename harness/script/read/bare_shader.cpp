#include "harness/script/read/bare_shader.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/script/read/clspv.h"
#include "harness/script/read/descriptors.h"
#include "harness/script/read/load_shader.h"
#include "harness/script/read/workgroup_sizes.h"
#include "litmus/format/format.h"

namespace litmus::script {
namespace {

constexpr std::uint32_t default_workgroups = 2;

// `main`, or else the first.
const EntryPoint& choose_entry_point(Script& script, const SpirvModule& module) {
  Shader& shader = script.runs.front().shader;
  const EntryPoint* entry = module.compute_entry_point("main");
  if (entry == nullptr) entry = module.compute_entry_point({});
  if (entry == nullptr) {
    throw ParseError(fmt::format("{}:1:1: {}", shader.file, missing_entry_point(module, {})));
  }
  if (std::ranges::count(module.entry_points(), spv::ExecutionModel::GLCompute,
                         &EntryPoint::model) > 1) {
    script.assumptions.push_back("the entry point is " + entry->name);
  }
  shader.entry_point = entry->name;
  return *entry;
}

// Returns the constants that were set.
std::set<Id> apply_specs(ModuleEdit& edit, const Launch& launch) {
  const SpirvModule& module = edit.module();
  std::set<std::uint32_t> known;
  std::set<Id> given;
  for (const Inst& in : module.instructions()) {
    if (!is_scalar_spec_constant(in)) continue;
    const auto id = module.annotations().find(in.result(), spv::Decoration::SpecId);
    if (!id) continue;
    known.insert(*id);
    if (const auto values = launch.specs.find(*id); values != launch.specs.end()) {
      edit.set_default(in, values->second.bits(0, module.type(in.result_type()).scalar));
      given.insert(in.result());
    }
  }
  for (const auto& [id, values] : launch.specs) {
    if (known.contains(id)) continue;
    values.fail(known.empty() ? "the shader has no specialisation constants"
                              : fmt::format("the shader has no such constant, only {}",
                                            fmt::join(known, ", ")));
  }
  return given;
}

// An option that the comments would overrule is refused.
void check_against_comments(const Launch& launch, const CommentedShader& commented,
                            const SpirvModule& module) {
  const auto& config = commented.comments().config;
  if (config && (launch.groups || launch.subgroup_size)) {
    commented.source().fail(config->at,
                            fmt::format("@Config sets the launch, so {} cannot",
                                        launch.groups ? "--groups" : "--subgroup-size"));
  }
  const std::set<Id> inputs = commented.ids_with_input();
  for (const Id id : inputs) {
    const auto spec_id = module.annotations().find(id, spv::Decoration::SpecId);
    if (spec_id && launch.specs.contains(*spec_id))
      launch.specs.at(*spec_id).fail("an @Input sets that constant");
  }
  for (const GlobalVariable& each : module.variables()) {
    if (!inputs.contains(each.id)) continue;
    if (each.storage == spv::StorageClass::PushConstant && launch.push)
      launch.push->fail("an @Input sets the push constants");
    const auto values =
        each.binding ? launch.buffers.find({each.set, *each.binding}) : launch.buffers.end();
    if (values != launch.buffers.end()) values->second.fail("an @Input fills that buffer");
  }
}

// Returns the constants and variables that the user gave a value.
std::set<Id> set_shape(Script& script, const Launch& launch, const CommentedShader* commented) {
  Run& run = script.runs.front();
  ModuleEdit edit(run.shader);
  const EntryPoint& entry = choose_entry_point(script, edit.module());
  // With no @Config, Dartagnan launches one workgroup.
  run.groups = launch.groups.value_or(
      std::array<std::uint32_t, 3>{commented ? 1 : default_workgroups, 1, 1});
  run.subgroup_size = launch.subgroup_size.value_or(run.subgroup_size);
  run.requires_subgroup_size = launch.subgroup_size.has_value();
  std::set<Id> given = apply_specs(edit, launch);
  if (commented != nullptr) {
    check_against_comments(launch, *commented, edit.module());
    commented->set_constants(edit);
    given.merge(commented->ids_with_input());
    if (const auto& config = commented->comments().config) {
      run.groups = {config->workgroups, 1, 1};
      run.subgroup_size = config->subgroup_size;
      run.requires_subgroup_size = true;
      script.sets_its_launch = true;
      set_workgroup_size(edit, entry, config->subgroup_size * config->subgroups);
    } else if (!entry.workgroup_size) {
      set_workgroup_size(edit, entry, 1);
    }
  }
  edit.apply();
  return given;
}

}  // namespace

Script launch_shader(Shader shader, const Launch& launch, const CommentedShader* commented) {
  Script script;
  script.runs.push_back({.shader = std::move(shader)});
  Run& run = script.runs.front();
  const std::set<Id> given = set_shape(script, launch, commented);

  ModuleEdit edit(run.shader);
  if (const auto problem = find_bad_specialisation(
          edit.module(), *edit.module().compute_entry_point(run.shader.entry_point))) {
    throw ParseError(fmt::format("{}:1:1: {}", run.shader.file, *problem));
  }
  for (std::string& each : size_workgroup_arrays(edit, run.shader, given)) {
    script.assumptions.push_back(std::move(each));
  }
  if (commented != nullptr) commented->initialise_variables(edit);
  edit.apply();

  const SpirvModule module(run.shader.spirv);
  provide_buffers(script, module, launch, given);
  if (commented != nullptr) commented->fill_buffers(script, module);
  apply_clspv_reflection(script, module);
  if (commented != nullptr) commented->add_claims(script, module);
  return script;
}

}  // namespace litmus::script
