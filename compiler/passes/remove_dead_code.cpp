// An instruction with no side effects matters only through its results, and a parameter only
// through its uses. Whatever no side effect and no exit depends on is dropped.
#include <algorithm>

#include "compiler/ir/control_flow.h"
#include "compiler/ir/effects.h"
#include "compiler/passes/passes.h"

namespace litmus::compiler {
namespace {

class Liveness {
 public:
  // Uses follow definitions, so only a loop's parameters can call for another sweep.
  explicit Liveness(const Shader& shader) : live_(shader.value_count) {
    const Function& function = shader.entry();
    do {
      grew_ = false;
      for (auto block = function.blocks.rbegin(); block != function.blocks.rend(); ++block) {
        sweep(function, *block);
      }
    } while (grew_);
  }

  bool is_live(ValueId value) const { return live_[slot(value)] != 0; }
  bool is_live(const Instruction& in) const {
    return has_side_effects(in) ||
           std::any_of(in.results.begin(), in.results.end(), [&](auto id) { return is_live(id); });
  }

 private:
  void sweep(const Function& function, const Block& block) {
    for (const Operand operand : block.exit.operands) use(operand);
    for (const Edge& edge : block.exit.edges) {
      for (std::size_t i = 0; i < edge.arguments.size(); ++i) {
        if (is_live(function[edge.target].parameters[i])) use(edge.arguments[i]);
      }
    }
    for (std::size_t i = block.instructions.size(); i-- > 0;) {
      if (!is_live(block.instructions[i])) continue;
      for (const Operand operand : block.instructions[i].operands) use(operand);
    }
  }

  void use(Operand operand) {
    if (!operand.is_value() || is_live(operand.value())) return;
    live_[operand.bits] = 1;
    grew_ = true;
  }

  std::vector<std::uint8_t> live_;
  bool grew_ = false;
};

}  // namespace

bool remove_dead_code(Shader& shader) {
  const Liveness liveness(shader);
  const IncomingEdges incoming = incoming_edges(shader.entry());
  bool changed = false;
  for (std::size_t position = 0; position < incoming.size(); ++position) {
    Block& block = shader.entry().blocks[position];
    const std::size_t before = block.parameters.size() + block.instructions.size();
    erase_parameters(block, incoming[position],
                     [&](std::size_t index) { return !liveness.is_live(block.parameters[index]); });
    std::erase_if(block.instructions, [&](const Instruction& in) { return !liveness.is_live(in); });
    changed |= block.parameters.size() + block.instructions.size() != before;
  }
  return changed;
}

}  // namespace litmus::compiler
