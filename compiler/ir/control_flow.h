#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "compiler/ir/ir.h"

namespace litmus::compiler {

// Restores the order that Function promises after edges have changed, and drops unreachable
// blocks. A branch's first target comes first. Throws UnsupportedSpirv for a loop with two entries.
void order_blocks(Function& function);

using IncomingEdges = std::vector<std::vector<Edge*>>;  // for each block

IncomingEdges incoming_edges(Function& function);

// Drops the parameters for whose index `unwanted` holds, and what the edges give them.
template <typename Predicate>
void erase_parameters(Block& block, const std::vector<Edge*>& incoming, const Predicate& unwanted) {
  for (std::size_t index = block.parameters.size(); index-- > 0;) {
    if (!unwanted(index)) continue;
    block.parameters.erase(block.parameters.begin() + index);
    for (Edge* edge : incoming) edge->arguments.erase(edge->arguments.begin() + index);
  }
}

// Whether `wanted` holds for an instruction that may run after instruction `index` of the block.
bool any_later(const Function& function, std::size_t block, std::size_t index,
               const std::function<bool(const Instruction&)>& wanted);

// Facts about a function whose blocks are in order. Blocks are named by their positions.
class ControlFlow {
 public:
  explicit ControlFlow(const Function& function);

  // One entry for each edge, in order.
  const std::vector<std::size_t>& predecessors(std::size_t block) const {
    return nodes_[block].predecessors;
  }
  std::size_t dominator(std::size_t block) const { return nodes_[block].dominator; }
  bool dominates(std::size_t above, std::size_t below) const;

  // The last block of the loop that begins here, if one does.
  std::optional<std::size_t> loop_end(std::size_t header) const { return nodes_[header].loop_end; }
  bool in_loop(std::size_t block) const { return nodes_[block].in_loop; }

 private:
  struct Node {
    std::vector<std::size_t> predecessors;
    std::size_t dominator = 0;
    std::size_t enter = 0;  // with `size`, its span in a walk of the dominator tree
    std::size_t size = 1;
    std::optional<std::size_t> loop_end;
    bool in_loop = false;
  };

  void find_dominators();
  void find_loops();

  std::vector<Node> nodes_;
};

}  // namespace litmus::compiler
