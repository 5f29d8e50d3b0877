#pragma once

#include "harness/execute/executor.h"

namespace litmus::harness {

// A compiler's machine code on the reference interpreter.
class InterpreterExecutor final : public Executor {
 public:
  Result<Observation> execute(const Module& module, const Compiled& compiled) override;
  Trace trace_to(const Executable& code, const State& state) const override;
};

}  // namespace litmus::harness
