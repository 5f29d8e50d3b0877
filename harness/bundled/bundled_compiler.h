// The bundled compiler with the part that a driver plays: memory, descriptors and uniforms.
#pragma once

#include <utility>

#include "compiler/pipeline.h"
#include "harness/agx_compiler.h"

namespace litmus::harness {

// The front end's output. Throws generators::Unsupported.
compiler::Shader translate(const generators::Dispatch& dispatch);

// Each memory is a region of its own with unmapped addresses on both sides.
Compiled bind_memory(compiler::ShaderBinary program, const generators::Dispatch& dispatch);

class BundledCompiler : public AgxCompiler {
 public:
  explicit BundledCompiler(compiler::Pipeline pipeline = compiler::standard_pipeline())
      : pipeline_(std::move(pipeline)) {}

  const TargetInfo& info() const override { return info_; }
  const compiler::Pipeline& pipeline() const { return pipeline_; }

  Compiled compile(const generators::Dispatch& dispatch) override { return compile(dispatch, {}); }

  // What the observer sees after a machine pass runs as `bind_memory(compiler::pack(machine),
  // dispatch)`.
  Compiled compile(const generators::Dispatch& dispatch, const compiler::Observer& observer) const;

 private:
  compiler::Pipeline pipeline_;
  TargetInfo info_{.device = "interp", .compiler = "bundled"};
};

}  // namespace litmus::harness
