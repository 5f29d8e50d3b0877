// A compiler whose code is to run on an Apple GPU and not on the interpreter.
#pragma once

#include <memory>

#include "harness/compile/compiler.h"

namespace litmus::harness {

// It gives the machine code and no earlier stage: a device's shader holds thousands of instances of
// a test, which is more than the model can judge.
class AppleGpuCompiler final : public Compiler {
 public:
  explicit AppleGpuCompiler(std::unique_ptr<Compiler> compiler) : compiler_(std::move(compiler)) {}

  Result<Compiled> compile(const generators::Dispatch& dispatch, Stages stages) override;

 private:
  std::unique_ptr<Compiler> compiler_;
};

}  // namespace litmus::harness
