#include "harness/apple_gpu_compiler.h"

#include "harness/compile/placed_memory.h"

namespace litmus::harness {

Result<Compiled> AppleGpuCompiler::compile(const generators::Dispatch& dispatch,
                                           Stages /*stages*/) {
  if (dispatch.stage != ShaderStage::compute) {
    return unsupported(Finding::Stage::compile, "litmus submits no draws to an Apple GPU");
  }
  // The GPU has one kind of memory, and the host sees all of it.
  generators::Dispatch unified = dispatch;
  for (generators::Memory& memory : unified.memories) memory.host_visible = false;
  if (const auto missing = unplaceable(unified, "litmus gives an Apple GPU")) {
    return unsupported(Finding::Stage::compile, *missing);
  }
  return compiler_->compile(unified, Stages::checkpoints).map([](Compiled compiled) {
    return Compiled{std::move(compiled.code)};
  });
}

}  // namespace litmus::harness
