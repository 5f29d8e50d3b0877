// Arguments become register copies, which only the lanes that take the edge may make. So an edge of
// a branch that has arguments gets an empty block of its own, whose jump carries them.
#include <utility>

#include "compiler/ir/builder.h"
#include "compiler/ir/control_flow.h"
#include "compiler/passes/passes.h"

namespace litmus::compiler {

bool split_edges(Shader& shader) {
  Function& function = shader.entry();
  Builder builder(shader, function);
  const std::size_t original_blocks = function.blocks.size();
  for (std::size_t block = 0; block < original_blocks; ++block) {
    if (function.blocks[block].exit.kind != Exit::Kind::branch) continue;
    for (const std::size_t side : {0, 1}) {
      if (function.blocks[block].exit.edges[side].arguments.empty()) continue;
      const BlockId between = builder.new_block();
      function[between].exit =
          Exit::jump(std::exchange(function.blocks[block].exit.edges[side], {between}));
    }
  }
  if (function.blocks.size() == original_blocks) return false;
  order_blocks(function);
  return true;
}

}  // namespace litmus::compiler
