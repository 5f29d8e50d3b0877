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

}  // namespace litmus::ir_model
