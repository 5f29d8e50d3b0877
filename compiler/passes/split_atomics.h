#pragma once

#include "compiler/ir/builder.h"

namespace litmus::compiler {

// The atomic, relaxed, and the fences that give it these semantics. Returns its results.
Operands emit_between_fences(Builder& builder, Instruction atomic, const Semantics& wanted);

}  // namespace litmus::compiler
