// A load takes long, so each is issued as early in its block as it may be: it moves up past
// instructions that it is independent of and that give it no operand. Loads keep their order
// among themselves, since passing another gains nothing.
#include <utility>

#include "compiler/ir/aliasing.h"
#include "compiler/ir/effects.h"
#include "compiler/passes/passes.h"

namespace litmus::compiler {

bool schedule_loads(Shader& shader) {
  const Aliasing aliasing(shader);
  bool changed = false;
  for (Block& block : shader.entry().blocks) {
    std::vector<Instruction>& code = block.instructions;
    for (std::size_t index = 0; index < code.size(); ++index) {
      if (!reads_memory(code[index]) || writes_memory(code[index])) continue;
      for (std::size_t at = index; at > 0 && index - at < motion_window; --at) {
        const Instruction& above = code[at - 1];
        if (reads_memory(above) || feeds(above, code[at]) ||
            !aliasing.independent(above, code[at])) {
          break;
        }
        std::swap(code[at - 1], code[at]);
        changed = true;
      }
    }
  }
  return changed;
}

}  // namespace litmus::compiler
