#include "harness/bundled/bundled_compiler.h"

#include "compiler/errors.h"
#include "compiler/spirv/translate.h"
#include "generators/shader/emit.h"

namespace litmus::harness {

compiler::Shader translate(const generators::Dispatch& dispatch) {
  try {
    return compiler::translate_spirv(dispatch.spirv,
                                     {.kernel_workgroup_size = {dispatch.workgroup_size, 1, 1},
                                      .sample_shading = dispatch.sample_shading});
  } catch (const compiler::UnsupportedSpirv& error) {
    throw generators::Unsupported(error.what());
  }
}

Compiled BundledCompiler::compile(const generators::Dispatch& dispatch,
                                  const compiler::Observer& observer) const {
  try {
    return bind_memory(compiler::compile(translate(dispatch), pipeline_, observer), dispatch);
  } catch (const compiler::UnsupportedSpirv& error) {
    throw generators::Unsupported(error.what());
  }
}

}  // namespace litmus::harness
