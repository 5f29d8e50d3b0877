// A branch decides nothing if all its paths meet again with no side effect on the way and no value
// to hand over, so it becomes a jump to where they meet. A loop always stays: that it ends may be
// the very thing that the code after it relies on.
#include <algorithm>
#include <set>

#include "compiler/ir/control_flow.h"
#include "compiler/ir/effects.h"
#include "compiler/passes/passes.h"

namespace litmus::compiler {
namespace {

std::optional<BlockId> idle_until(const Function& function, BlockId branch) {
  std::set<BlockId> ahead;
  for (BlockId at = branch;;) {
    if (function[at].exit.edges.empty()) return std::nullopt;
    for (const Edge& edge : function[at].exit.edges) {
      if (edge.target <= at) return std::nullopt;
      ahead.insert(edge.target);
    }
    at = ahead.extract(ahead.begin()).value();
    const Block& block = function[at];
    if (ahead.empty()) return block.parameters.empty() ? std::optional(at) : std::nullopt;
    if (std::any_of(block.instructions.begin(), block.instructions.end(), has_side_effects)) {
      return std::nullopt;
    }
  }
}

}  // namespace

bool remove_dead_control_flow(Shader& shader) {
  Function& function = shader.entry();
  bool changed = false;
  for (std::size_t block = function.blocks.size(); block-- > 0;) {
    Exit& exit = function.blocks[block].exit;
    if (exit.kind != Exit::Kind::branch) continue;
    if (const auto join = idle_until(function, static_cast<BlockId>(block))) {
      exit = Exit::jump({*join});
      changed = true;
    }
  }
  if (changed) order_blocks(function);
  return changed;
}

}  // namespace litmus::compiler
