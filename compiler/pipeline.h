// The passes as data, and the one runner that takes a shader through them.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "compiler/backend/machine.h"
#include "compiler/ir/ir.h"

namespace litmus::compiler {

struct IrPass {
  std::string_view name;
  std::function<bool(Shader&)> run;  // returns whether it changed anything
};

struct MachinePass {
  std::string_view name;
  std::function<void(MachineShader&)> run;
};

// Instruction selection comes between the two lists. A pass may appear more than once.
struct Pipeline {
  std::vector<IrPass> ir;
  std::vector<MachinePass> machine;
};

const Pipeline& standard_pipeline();

// What the observer is told for the two steps that are not in the lists.
inline constexpr std::string_view front_end_name = "translate_spirv";
inline constexpr std::string_view splitting_name = "split_atomics";
inline constexpr std::string_view selection_name = "select_instructions";

// Either may be empty.
struct Observer {
  std::function<void(std::string_view pass, const Shader&, bool changed)> after_ir;
  std::function<void(std::string_view pass, const MachineShader&)> after_machine;
};

// Validates after each pass that changes the shader, and names the pass in the InvalidIr.
void run_ir_passes(Shader& shader, const Pipeline& pipeline = standard_pipeline(),
                   const Observer& observer = {});

// From the front end's output to bytes. It validates after each machine pass too.
ShaderBinary compile(Shader shader, const Pipeline& pipeline = standard_pipeline(),
                     const Observer& observer = {});

}  // namespace litmus::compiler
