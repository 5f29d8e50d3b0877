#include "compiler/ir/control_flow.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "compiler/errors.h"

namespace litmus::compiler {
namespace {

using Positions = std::vector<std::size_t>;

Positions reverse_postorder(const Function& function) {
  Positions order;
  std::vector<bool> seen(function.blocks.size());
  std::vector<std::pair<std::size_t, std::size_t>> stack{{0, function.blocks[0].exit.edges.size()}};
  seen[0] = true;
  while (!stack.empty()) {
    auto& [block, edges_left] = stack.back();
    if (edges_left == 0) {
      order.push_back(block);
      stack.pop_back();
      continue;
    }
    const std::size_t next = slot(function.blocks[block].exit.edges[--edges_left].target);
    if (seen[next]) continue;
    seen[next] = true;
    stack.emplace_back(next, function.blocks[next].exit.edges.size());
  }
  std::reverse(order.begin(), order.end());
  return order;
}

void permute_blocks(Function& function, const Positions& order) {
  std::vector<BlockId> moved_to(function.blocks.size());
  std::vector<Block> blocks;
  blocks.reserve(order.size());
  for (const std::size_t old : order) {
    moved_to[old] = static_cast<BlockId>(blocks.size());
    blocks.push_back(std::move(function.blocks[old]));
  }
  for (Block& block : blocks) {
    for (Edge& edge : block.exit.edges) edge.target = moved_to[slot(edge.target)];
  }
  function.blocks = std::move(blocks);
}

bool has_backward_edge(const Function& function) {
  for (std::size_t block = 0; block < function.blocks.size(); ++block) {
    for (const Edge& edge : function.blocks[block].exit.edges) {
      if (slot(edge.target) <= block) return true;
    }
  }
  return false;
}

// For each block, the headers of the loops around it from the outside in.
std::vector<Positions> enclosing_loops(const Function& function) {
  const ControlFlow flow(function);
  std::vector<Positions> loops(function.blocks.size());
  for (std::size_t header = 0; header < loops.size(); ++header) {
    if (!flow.loop_end(header)) continue;
    loops[header].push_back(header);
    Positions pending = flow.predecessors(header);
    std::erase_if(pending, [&](std::size_t from) { return from < header; });
    while (!pending.empty()) {
      const std::size_t block = pending.back();
      pending.pop_back();
      if (block < header) throw UnsupportedSpirv("a loop with more than one entry");
      if (!loops[block].empty() && loops[block].back() == header) continue;
      loops[block].push_back(header);
      const Positions& earlier = flow.predecessors(block);
      pending.insert(pending.end(), earlier.begin(), earlier.end());
    }
  }
  return loops;
}

}  // namespace

void order_blocks(Function& function) {
  permute_blocks(function, reverse_postorder(function));
  if (!has_backward_edge(function)) return;

  // Sorting by enclosing headers, then by position, gathers each loop and keeps edges forward.
  std::vector<Positions> keys = enclosing_loops(function);
  Positions order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  for (const std::size_t block : order) keys[block].push_back(block);
  std::sort(order.begin(), order.end(), [&](auto a, auto b) { return keys[a] < keys[b]; });
  permute_blocks(function, order);
}

IncomingEdges incoming_edges(Function& function) {
  IncomingEdges incoming(function.blocks.size());
  for (Block& block : function.blocks) {
    for (Edge& edge : block.exit.edges) incoming[slot(edge.target)].push_back(&edge);
  }
  return incoming;
}

bool any_later(const Function& function, std::size_t block, std::size_t index,
               const std::function<bool(const Instruction&)>& wanted) {
  std::vector<bool> seen(function.blocks.size());
  std::vector<std::pair<std::size_t, std::size_t>> pending{{block, index + 1}};
  while (!pending.empty()) {
    const auto [position, first] = pending.back();
    pending.pop_back();
    const Block& next = function.blocks[position];
    if (std::any_of(next.instructions.begin() + first, next.instructions.end(), wanted))
      return true;
    for (const Edge& edge : next.exit.edges) {
      if (!seen[slot(edge.target)]) pending.emplace_back(slot(edge.target), 0);
      seen[slot(edge.target)] = true;
    }
  }
  return false;
}

ControlFlow::ControlFlow(const Function& function) : nodes_(function.blocks.size()) {
  for (std::size_t block = 0; block < nodes_.size(); ++block) {
    for (const Edge& edge : function.blocks[block].exit.edges) {
      nodes_[slot(edge.target)].predecessors.push_back(block);
    }
  }
  find_dominators();
  find_loops();
}

bool ControlFlow::dominates(std::size_t above, std::size_t below) const {
  return nodes_[below].enter - nodes_[above].enter < nodes_[above].size;
}

// Backward edges cannot change a dominator, so one sweep is enough.
void ControlFlow::find_dominators() {
  for (std::size_t block = 1; block < nodes_.size(); ++block) {
    std::optional<std::size_t> common;
    for (std::size_t other : nodes_[block].predecessors) {
      if (other >= block) break;
      if (!common) common = other;
      while (other != *common) {
        std::size_t& later = other > *common ? other : *common;
        later = nodes_[later].dominator;
      }
    }
    nodes_[block].dominator = common.value_or(0);
  }
  for (std::size_t block = nodes_.size(); block-- > 1;) {
    Node& parent = nodes_[nodes_[block].dominator];
    nodes_[block].enter = parent.size;
    parent.size += nodes_[block].size;
  }
  for (std::size_t block = 1; block < nodes_.size(); ++block) {
    nodes_[block].enter += nodes_[nodes_[block].dominator].enter;
  }
}

// An inner loop may lie after the last edge back to the outer header, and then ends both.
void ControlFlow::find_loops() {
  for (std::size_t header = nodes_.size(); header-- > 0;) {
    const Positions& from = nodes_[header].predecessors;
    if (from.empty() || from.back() < header) continue;
    std::size_t end = from.back();
    for (std::size_t block = header; block <= end; ++block) {
      nodes_[block].in_loop = true;
      end = std::max(end, nodes_[block].loop_end.value_or(0));
    }
    nodes_[header].loop_end = end;
  }
}

}  // namespace litmus::compiler
