// Tidies the graph: a branch that has one outcome becomes a jump, an edge skips an empty block, a
// parameter that has one value becomes that value, and a block joins its only predecessor. Every
// invocation runs the same instructions as before, in the same order.
#include <algorithm>
#include <utility>

#include "compiler/ir/control_flow.h"
#include "compiler/ir/rewrite.h"
#include "compiler/passes/passes.h"

namespace litmus::compiler {
namespace {

bool decide_branch(Builder& builder) {
  Exit& exit = builder.block().exit;
  if (exit.kind != Exit::Kind::branch) return false;
  const Operand condition = exit.operands[0];
  if (!condition.is_value()) {
    exit = Exit::jump(exit.edges[condition.bits != 0 ? 0 : 1]);
    return true;
  }
  if (exit.edges[0].target != exit.edges[1].target) return false;
  Edge edge = exit.edges[0];
  for (std::size_t i = 0; i < edge.arguments.size(); ++i) {
    edge.arguments[i] =
        builder.emit(Op::select, condition, edge.arguments[i], exit.edges[1].arguments[i]);
  }
  exit = Exit::jump(std::move(edge));
  return true;
}

// An empty header stays. Without it two nested loops could become one, and lanes that leave the
// inner one would no longer wait for the rest before a barrier.
bool shorten_edges(Shader& shader) {
  Function& function = shader.entry();
  const ControlFlow flow(function);
  Builder builder(shader, function);
  bool changed = false;
  for (std::size_t position = function.blocks.size(); position-- > 0;) {
    for (Edge& edge : function.blocks[position].exit.edges) {
      const Block& target = function[edge.target];
      if (target.parameters.empty() && target.instructions.empty() &&
          target.exit.kind == Exit::Kind::jump && !flow.loop_end(slot(edge.target))) {
        edge = target.exit.edges[0];
        changed = true;
      }
    }
    builder.move_to(static_cast<BlockId>(position));
    changed |= decide_branch(builder);
  }
  if (changed) order_blocks(function);
  return changed;
}

std::optional<Operand> only_argument(const std::vector<Edge*>& edges, std::size_t index,
                                     ValueId parameter, const Substitution& substitution) {
  std::optional<Operand> only;
  for (const Edge* edge : edges) {
    const Operand argument = substitution(edge->arguments[index]);
    if (argument == parameter) continue;
    if (only && only != argument) return std::nullopt;
    only = argument;
  }
  return only;
}

bool remove_trivial_parameters(Function& function, const IncomingEdges& incoming) {
  Substitution substitution;
  for (std::size_t position = 1; position < function.blocks.size(); ++position) {
    erase_parameters(function.blocks[position], incoming[position], [&](std::size_t index) {
      const ValueId parameter = function.blocks[position].parameters[index];
      const auto only = only_argument(incoming[position], index, parameter, substitution);
      if (only) substitution.replace(parameter, *only);
      return only.has_value();
    });
  }
  substitution.apply(function);
  return !substitution.empty();
}

bool join_blocks(Function& function, const IncomingEdges& incoming) {
  bool changed = false;
  for (Block& block : function.blocks) {
    while (block.exit.kind == Exit::Kind::jump) {
      const BlockId target = block.exit.edges[0].target;
      if (incoming[slot(target)].size() != 1) break;
      Block next = std::exchange(function[target], {});
      std::move(next.instructions.begin(), next.instructions.end(),
                std::back_inserter(block.instructions));
      block.exit = std::move(next.exit);
      changed = true;
    }
  }
  if (changed) order_blocks(function);
  return changed;
}

}  // namespace

bool simplify_blocks(Shader& shader) {
  for (bool changed = false;; changed = true) {
    bool progress = shorten_edges(shader);
    const IncomingEdges incoming = incoming_edges(shader.entry());
    progress |= remove_trivial_parameters(shader.entry(), incoming);
    progress |= join_blocks(shader.entry(), incoming);
    if (!progress) return changed;
  }
}

}  // namespace litmus::compiler
