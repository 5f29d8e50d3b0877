// A jump has one length whatever its target, so each is encoded again once the blocks are placed.
#include <algorithm>

#include "compiler/agx/encoding.h"
#include "compiler/backend/machine.h"

namespace litmus::compiler {

Program pack(MachineShader shader) {
  if (!shader.virtual_words.empty()) allocate_registers(shader);
  if (!shader.has_waits) insert_waits(shader);

  Program program{std::move(shader.interface)};
  std::vector<int> starts;
  std::vector<std::pair<int, agx::Instruction>> jumps;
  for (const MachineBlock& block : shader.blocks) {
    starts.push_back(program.code.size());
    for (const agx::Instruction& in : block.instructions) {
      if (in.op == agx::Op::jmp_any || in.op == agx::Op::jmp_none) {
        jumps.emplace_back(program.code.size(), in);
      }
      agx::encode(in, program.code);
    }
  }
  for (auto& [offset, jump] : jumps) {
    jump.target = starts[jump.target] - offset;
    std::vector<std::uint8_t> bytes;
    agx::encode(jump, bytes);
    std::copy(bytes.begin(), bytes.end(), program.code.begin() + offset);
  }
  return program;
}

}  // namespace litmus::compiler
