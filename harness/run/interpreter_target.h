#pragma once

#include <memory>

#include "harness/agx_compiler.h"
#include "harness/target.h"

namespace litmus::harness {

// A compiler's machine code on the reference interpreter, in each order of the test's roles.
class InterpreterTarget final : public Target {
 public:
  explicit InterpreterTarget(std::unique_ptr<AgxCompiler> compiler)
      : compiler_(std::move(compiler)) {}

  const TargetInfo& info() const override { return compiler_->info(); }
  const AgxCompiler* compiler() const override { return compiler_.get(); }
  void run(const Job& job, Observation& observation) override;

 private:
  std::unique_ptr<AgxCompiler> compiler_;
};

}  // namespace litmus::harness
