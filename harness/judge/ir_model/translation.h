#pragma once

#include <vector>

#include "compiler/ir/ir.h"
#include "generators/shader/dispatch.h"
#include "litmus/program/program.h"

namespace litmus::ir_model {

struct Translation {
  model::Program program;
  std::vector<const compiler::Instruction*> origins;  // an operation's origin indexes this
  bool has_divergent_barrier = false;
};

// One agent for each invocation that matters. Throws LimitExceeded.
Translation translate(const compiler::Shader& shader, const generators::Dispatch& dispatch);

}  // namespace litmus::ir_model
