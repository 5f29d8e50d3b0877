// What one instruction of the IR means in the model's terms.
#pragma once

#include "compiler/ir/ir.h"
#include "litmus/program/program.h"

namespace litmus::ir_model {

// Of arithmetic.
model::Function function_of(compiler::Op op);

// An access to memory of the given class, or a barrier, without its location, operands and result.
model::Step step_of(const compiler::Shader& shader, const compiler::Instruction& instruction,
                    StorageClass storage = StorageClass::buffer);

// Once a pass has split an atomic's semantics off as fences, the atomic stands for what they say.
// This gives them back to it.
void rejoin_split_atomics(model::Agent& agent);

}  // namespace litmus::ir_model
