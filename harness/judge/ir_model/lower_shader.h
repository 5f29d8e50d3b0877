// A shader as the model's code, which all its invocations run. Calls are inlined, and SSA values
// and local variables become registers.
#pragma once

#include <vector>

#include "compiler/ir/ir.h"
#include "harness/judge/ir_model/address_space.h"
#include "litmus/program/program.h"

namespace litmus::ir_model {

inline constexpr std::size_t input_count = slot(compiler::Input::began_as_helper) + 1;

struct LoweredShader {
  model::Agent agent;  // its first registers are the shader's inputs, by `compiler::Input`
  std::vector<const compiler::Instruction*> origins;  // an operation's origin indexes this
};

// Throws LimitExceeded.
LoweredShader lower_shader(const compiler::Shader& shader, const AddressSpace& space);

}  // namespace litmus::ir_model
