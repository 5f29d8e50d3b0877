// The bundled compiler with the part that a driver plays: memory, descriptors and uniforms.
#pragma once

#include "compiler/pipeline.h"
#include "harness/compile/compiler.h"

namespace litmus::harness {

// The front end's output.
Result<compiler::Shader> translate(const generators::Dispatch& dispatch);

// Each memory is a region of its own with unmapped addresses on both sides.
Executable bind_memory(compiler::ShaderBinary binary, const generators::Dispatch& dispatch);

// Its checkpoints are the IR once atomics are split, and again before instruction selection.
class BundledCompiler final : public Compiler {
 public:
  explicit BundledCompiler(compiler::Pipeline pipeline = compiler::standard_pipeline())
      : pipeline_(std::move(pipeline)) {}

  Result<Compiled> compile(const generators::Dispatch& dispatch, Stages stages) override;

 private:
  compiler::Pipeline pipeline_;
};

}  // namespace litmus::harness
