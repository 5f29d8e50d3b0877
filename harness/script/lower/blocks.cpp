#include "harness/script/lower/blocks.h"

#include <algorithm>

namespace litmus::script::lowering {
namespace {

struct Node {
  Block block;
  std::vector<Id> next;  // in the order in which they should come
  bool is_seen = false;
};

Node node_of(const SpirvModule& module, Id label, std::span<const Inst> instructions) {
  // Only debug instructions can follow a terminator.
  while (!instructions.empty() && (instructions.back().opcode() == spv::Op::OpLine ||
                                   instructions.back().opcode() == spv::Op::OpNoLine ||
                                   instructions.back().opcode() == spv::Op::OpExtInst)) {
    instructions = instructions.first(instructions.size() - 1);
  }
  if (instructions.empty()) compiler::spirv::invalid("expected a block to have a terminator");
  Node node{{label, instructions}};
  for (const Id id : module.ids_used_by(instructions.back())) {
    if (module.definition(id).opcode() == spv::Op::OpLabel) node.next.push_back(id);
  }
  for (const Inst& in : instructions) {
    if (in.opcode() == spv::Op::OpSelectionMerge) node.next.push_back(in.id(0));
    if (in.opcode() != spv::Op::OpLoopMerge) continue;
    node.next.insert(node.next.end(), {in.id(1), in.id(0)});
    node.block.loop_merge = in.id(0);
  }
  return node;
}

}  // namespace

// Reverse postorder, in a walk that goes first to a header's merge block and then to its continue
// target.
std::vector<Block> structured_blocks(const SpirvModule& module, std::span<const Inst> function) {
  const auto ends_block = [](const Inst& in) {
    return in.opcode() == spv::Op::OpLabel || in.opcode() == spv::Op::OpFunctionEnd;
  };
  std::unordered_map<Id, Node> nodes;
  std::vector<Node*> path;
  for (auto label = std::ranges::find_if(function, ends_block);
       label->opcode() == spv::Op::OpLabel;) {
    const auto end = std::find_if(label + 1, function.end(), ends_block);
    Node& node = nodes[label->id(0)] = node_of(module, label->id(0), {label + 1, end});
    if (path.empty()) path.push_back(&node);
    label = end;
  }
  std::vector<Block> blocks;
  while (!path.empty()) {
    Node& node = *path.back();
    node.is_seen = true;
    if (node.next.empty()) {
      blocks.push_back(node.block);
      path.pop_back();
      continue;
    }
    Node& next = nodes.at(node.next.back());
    node.next.pop_back();
    if (!next.is_seen) path.push_back(&next);
  }
  std::ranges::reverse(blocks);
  return blocks;
}

}  // namespace litmus::script::lowering
