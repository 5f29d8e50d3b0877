// A jump has one length whatever its target, so each is encoded again once the blocks are placed.
#include <algorithm>

#include "compiler/agx/encoding.h"
#include "compiler/backend/machine.h"

namespace litmus::compiler {

ShaderBinary pack(MachineShader shader) {
  if (!shader.virtual_words.empty()) allocate_registers(shader);
  if (!shader.has_waits) insert_waits(shader);

  ShaderBinary binary{std::move(shader.interface)};
  std::vector<int> starts;
  std::vector<std::pair<int, agx::Instruction>> jumps;
  for (const MachineBlock& block : shader.blocks) {
    starts.push_back(binary.code.size());
    for (const agx::Instruction& in : block.instructions) {
      if (in.op == agx::Op::jmp_any || in.op == agx::Op::jmp_none) {
        jumps.emplace_back(binary.code.size(), in);
      }
      agx::encode(in, binary.code);
    }
  }
  for (auto& [offset, jump] : jumps) {
    jump.target = starts[jump.target] - offset;
    std::vector<std::uint8_t> bytes;
    agx::encode(jump, bytes);
    std::copy(bytes.begin(), bytes.end(), binary.code.begin() + offset);
  }
  return binary;
}

}  // namespace litmus::compiler
