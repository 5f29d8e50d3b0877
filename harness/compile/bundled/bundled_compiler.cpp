#include "harness/compile/bundled/bundled_compiler.h"

#include <fmt/core.h>

#include "compiler/errors.h"
#include "compiler/spirv/translate.h"
#include "harness/compile/placed_memory.h"

namespace litmus::harness {

Result<compiler::Shader> translate(const generators::Dispatch& dispatch) {
  try {
    return compiler::translate_spirv(dispatch.spirv,
                                     {.kernel_workgroup_size = {dispatch.workgroup_size.x, 1, 1},
                                      .sample_shading = dispatch.sample_shading,
                                      .entry_point = dispatch.entry_point});
  } catch (const compiler::UnsupportedSpirv& error) {
    return unsupported(Finding::Stage::compile, error.problem());
  }
}

Result<Compiled> BundledCompiler::compile(const generators::Dispatch& dispatch, Stages stages) {
  if (dispatch.stage == ShaderStage::vertex) {
    return unsupported(Finding::Stage::compile, "the interpreter has no vertex stage");
  }
  Result<compiler::Shader> shader = translate(dispatch);
  if (!shader) return tl::make_unexpected(shader.error());
  if (const auto missing = unplaceable(dispatch))
    return unsupported(Finding::Stage::compile, *missing);
  if (dispatch.subgroup_size != 0 && dispatch.subgroup_size != compiler::subgroup_size) {
    return unsupported(Finding::Stage::compile,
                       fmt::format("needs subgroups of {}, and AGX's have {} invocations",
                                   dispatch.subgroup_size, compiler::subgroup_size));
  }
  Compiled compiled;
  std::size_t passes_left = pipeline_.ir.size();
  const auto keep_ir = [&](std::string_view pass, const compiler::Shader& after, bool changed) {
    const bool is_last = passes_left-- == 0;  // the front end is reported first
    if (stages == Stages::all ? changed : is_last || pass == compiler::splitting_name) {
      compiled.ir_stages.push_back({std::string(pass), after});
    }
  };
  const auto keep_machine = [&](std::string_view pass, const compiler::MachineShader& after) {
    if (stages != Stages::all) return;
    compiled.machine_stages.push_back(
        {std::string(pass), bind_memory(compiler::pack(after), dispatch)});
  };
  try {
    compiled.code = bind_memory(
        compiler::compile(*std::move(shader), pipeline_, {keep_ir, keep_machine}), dispatch);
  } catch (const compiler::UnsupportedSpirv& error) {
    return unsupported(Finding::Stage::compile, error.problem());
  }
  return compiled;
}

}  // namespace litmus::harness
