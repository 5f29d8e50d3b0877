// What later passes and packing rely on. Whether the waits and barriers are enough is not a matter
// of form, and is the interpreter's to judge.
#include <fmt/core.h>

#include <algorithm>

#include "compiler/agx/encoding.h"
#include "compiler/backend/machine.h"
#include "compiler/errors.h"

namespace litmus::compiler {
namespace {

bool register_exists(const MachineShader& shader, Word first, Word halves) {
  if (shader.virtual_words.empty()) return first + halves <= agx::register_halves;
  const Word id = first / virtual_halves;
  return id < shader.virtual_words.size() &&
         first % virtual_halves + halves <= 2U * shader.virtual_words[id];
}

}  // namespace

void validate(const MachineShader& shader) {
  // Blocks run in order, so a half that no earlier instruction writes is never set.
  std::vector<std::uint8_t> written(
      std::max<std::size_t>(agx::register_halves, shader.virtual_words.size() * virtual_halves));
  for (std::size_t position = 0; position < shader.blocks.size(); ++position) {
    const MachineBlock& block = shader.blocks[position];
    const auto require = [&](bool holds, const char* rule, const agx::Instruction* in = nullptr) {
      if (holds) return;
      throw InvalidIr(fmt::format("machine block {}: expected {}{}", position, rule,
                                  in != nullptr ? " in `" + agx::print(*in) + '`' : ""));
    };
    const std::vector<agx::Instruction>& code = block.instructions;
    require(position == 0 || block.dominator < position, "an earlier dominator");
    require(position == 0 || (!code.empty() && code[0].op == agx::Op::pop_exec), "pop_exec first");
    require((position + 1 == shader.blocks.size()) ==
                (!code.empty() && code.back().op == agx::Op::stop),
            "a stop to end the last block, and no other");
    for (const agx::Instruction& in : code) {
      const auto target = static_cast<std::size_t>(in.target);
      require(in.op != agx::Op::jmp_any || target == block.repeats_from, "the loop's start", &in);
      require(in.op != agx::Op::jmp_none || (target > position && target < shader.blocks.size()),
              "a later block", &in);
      for_each_register(in, [&](const agx::Operand& operand, Word halves) {
        require(register_exists(shader, operand.value, halves), "a register that exists", &in);
        for (Word half = operand.value; half < operand.value + halves; ++half) {
          require(&operand == &in.dest || written[half] != 0, "a source that has been written",
                  &in);
          written[half] = 1;
        }
      });
    }
  }
}

}  // namespace litmus::compiler
