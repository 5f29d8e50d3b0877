// What the run loop asks of a compiler whose code goes to the interpreter.
#pragma once

#include <vector>

#include "compiler/agx/launch.h"
#include "generators/shader/dispatch.h"
#include "harness/target_info.h"

namespace litmus::harness {

struct Compiled {
  agx::Launch launch;
  std::vector<agx::Address> probes;  // of Dispatch::probes
};

// Called from every job's thread at once.
class AgxCompiler {
 public:
  virtual ~AgxCompiler() = default;

  virtual const TargetInfo& info() const = 0;

  // generators::Unsupported is a skip; any other exception is this test's error.
  virtual Compiled compile(const generators::Dispatch& dispatch) = 0;
};

}  // namespace litmus::harness
