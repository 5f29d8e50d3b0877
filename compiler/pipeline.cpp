#include "compiler/pipeline.h"

#include <fmt/core.h>

#include "compiler/errors.h"
#include "compiler/ir/validate.h"
#include "compiler/passes/passes.h"

namespace litmus::compiler {
namespace {

void validate_after(std::string_view pass, const auto& shader) {
  try {
    validate(shader);
  } catch (const InvalidIr& error) {
    throw InvalidIr(fmt::format("after {}: {}", pass, error.what()));
  }
}

}  // namespace

const Pipeline& standard_pipeline() {
  static const Pipeline pipeline{
      .ir =
          {
              {"inline_calls", inline_calls},
              {"simplify_blocks", simplify_blocks},
              {"promote_locals", promote_locals},
              {"fold_constants", fold_constants},
              {"simplify_blocks", simplify_blocks},
              {"fold_constants", fold_constants},
              {"resolve_pointers", resolve_pointers},
              {"widen_barriers", widen_barriers},
              {splitting_name, split_atomics},
              {"lower_availability", lower_availability},
              {"lower_helper_writes", lower_helper_writes},
              {"merge_common_expressions", merge_common_expressions},
              {"remove_dead_stores", remove_dead_stores},
              {"pair_shared_accesses", pair_shared_accesses},
              {"fold_pair_offsets", fold_pair_offsets},
              {"remove_dead_control_flow", remove_dead_control_flow},
              {"remove_dead_code", remove_dead_code},
              {"lower_division", lower_division},
              {"simplify_blocks", simplify_blocks},
              {"combine_barriers", combine_barriers},
              {"schedule_loads", schedule_loads},
              {"split_edges", split_edges},
          },
      .machine = {{"allocate_registers", allocate_registers}, {"insert_waits", insert_waits}}};
  return pipeline;
}

void run_ir_passes(Shader& shader, const Pipeline& pipeline, const Observer& observer) {
  if (observer.after_ir) observer.after_ir(front_end_name, shader, true);
  for (const IrPass& pass : pipeline.ir) {
    const bool changed = pass.run(shader);
    if (changed) validate_after(pass.name, shader);
    if (observer.after_ir) observer.after_ir(pass.name, shader, changed);
  }
}

ShaderBinary compile(Shader shader, const Pipeline& pipeline, const Observer& observer) {
  run_ir_passes(shader, pipeline, observer);
  MachineShader machine = select_instructions(shader);
  const auto finish = [&](std::string_view pass) {
    validate_after(pass, machine);
    if (observer.after_machine) observer.after_machine(pass, machine);
  };
  finish(selection_name);
  for (const MachinePass& pass : pipeline.machine) {
    pass.run(machine);
    finish(pass.name);
  }
  return pack(std::move(machine));
}

}  // namespace litmus::compiler
