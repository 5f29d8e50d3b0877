// A plain store is dead if it could move down to a later store to the same word that promises at
// least as much to other invocations. With no barrier, atomic or read of the word between them,
// anything that saw the first would race with the second.
#include <algorithm>

#include "compiler/ir/aliasing.h"
#include "compiler/ir/effects.h"
#include "compiler/passes/passes.h"

namespace litmus::compiler {
namespace {

bool is_overwritten(const Aliasing& aliasing, const Block& block, std::size_t index) {
  const Instruction& store = block.instructions[index];
  const std::size_t end = std::min(block.instructions.size(), index + motion_window);
  while (++index < end) {
    const Instruction& later = block.instructions[index];
    if (is_plain(later, Op::store) && aliasing.same_word(store, later)) {
      return later.sharing >= store.sharing && later.scope >= store.scope;
    }
    if (!aliasing.independent(store, later)) break;
  }
  return false;
}

}  // namespace

bool remove_dead_stores(Shader& shader) {
  const Aliasing aliasing(shader);
  bool changed = false;
  for (Block& block : shader.entry().blocks) {
    for (std::size_t index = block.instructions.size(); index-- > 0;) {
      if (is_plain(block.instructions[index], Op::store) &&
          is_overwritten(aliasing, block, index)) {
        block.instructions.erase(block.instructions.begin() + index);
        changed = true;
      }
    }
  }
  return changed;
}

}  // namespace litmus::compiler
