// AGX instructions between selection and packing, and the passes over them.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "compiler/agx/registers.h"
#include "compiler/backend/shader_binary.h"
#include "compiler/ir/ir.h"

namespace litmus::compiler {

// Blocks run in the order of their positions, each for the lanes that are then active. Until
// packing, the target of a jump is a position.
struct MachineBlock {
  std::vector<agx::Instruction> instructions;
  std::size_t dominator = 0;  // the last block that has certainly run before this one
  bool in_loop = false;
  std::optional<std::size_t> repeats_from;  // it ends a loop that begins there
};

// Until registers are allocated, virtual register n begins at half n * virtual_halves. Register 0
// is r0, which counts execution masks.
inline constexpr Word virtual_halves = 8;

struct MachineShader {
  Interface interface;
  std::vector<MachineBlock> blocks;
  std::vector<std::uint8_t> virtual_words{1};  // each one's size; empty once they are allocated
  bool has_waits = false;

  agx::Operand new_register(Word words = 1) {
    virtual_words.push_back(words);
    return agx::reg((virtual_words.size() - 1) * virtual_halves);
  }
};

// It takes a slot of the scoreboard, and its result arrives with a wait for that slot.
constexpr bool is_asynchronous(const agx::Instruction& in) {
  return in.op == agx::Op::load || in.op == agx::Op::store || in.op == agx::Op::atomic ||
         in.op == agx::Op::image_load;
}

// Throws InvalidIr, naming the block and the broken invariant.
void validate(const MachineShader& shader);

// The shader must have been through the lowering passes.
MachineShader select_instructions(const Shader& shader);

void allocate_registers(MachineShader& shader);
void insert_waits(MachineShader& shader);

// First runs whichever of the two passes above has not run, so any stage can be executed.
ShaderBinary pack(MachineShader shader);

}  // namespace litmus::compiler
