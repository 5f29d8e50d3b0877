// Faults that move or remove things across branches and loops.

#include <algorithm>

#include "compiler/ir/control_flow.h"
#include "compiler/ir/effects.h"
#include "compiler/ir/rewrite.h"
#include "compiler/mutants/seeding.h"

namespace litmus::compiler::seeding {
namespace {

// A loop of one block that only reads, and whose values nothing after it uses.
bool is_idle_spin(const Block& block, BlockId id, std::vector<Word> uses) {
  const auto& edges = block.exit.edges;
  if (edges.size() != 2 || (edges[0].target != id && edges[1].target != id)) return false;
  for (const Instruction& in : block.instructions) {
    for (const Operand operand : in.operands) {
      if (operand.is_value()) --uses[operand.bits];
    }
  }
  if (block.exit.operands[0].is_value()) --uses[block.exit.operands[0].bits];
  return std::all_of(block.instructions.begin(), block.instructions.end(), [&](const auto& in) {
    return (is_pure(in) || in.op == Op::load) && uses[slot(in.results[0])] == 0;
  });
}

void delete_idle_spins(Shader& shader) {
  Function& function = shader.entry();
  const std::vector<Word> uses = count_uses(shader);
  for (std::size_t position = 0; position < function.blocks.size(); ++position) {
    const auto id = static_cast<BlockId>(position);
    Block& block = function[id];
    if (!is_idle_spin(block, id, uses)) continue;
    block.instructions.clear();
    block.exit = Exit::jump(block.exit.edges[block.exit.edges[0].target == id ? 1 : 0]);
  }
  order_blocks(function);
}

void hoist_loads(Shader& shader) {
  Function& function = shader.entry();
  const ControlFlow flow(function);
  const auto stays = [](const Instruction& in) {
    return in.op != Op::load || in.base().is_value() || in.offset().is_value();
  };
  for (std::size_t header = 0; header < function.blocks.size(); ++header) {
    if (!flow.loop_end(header)) continue;
    std::vector<Instruction>& inside = function.blocks[header].instructions;
    std::vector<Instruction>& before = function.blocks[flow.dominator(header)].instructions;
    const auto hoisted = std::stable_partition(inside.begin(), inside.end(), stays);
    before.insert(before.end(), hoisted, inside.end());
    inside.erase(hoisted, inside.end());
  }
}

// As jump threading does when one condition is tested on both sides of the barrier.
void duplicate_barriers(Shader& shader) {
  Function& function = shader.entry();
  Builder builder(shader, function);
  const ControlFlow flow(function);
  const std::size_t original_blocks = function.blocks.size();
  for (std::size_t join = 0; join < original_blocks; ++join) {
    std::vector<Instruction>& code = function.blocks[join].instructions;
    if (flow.predecessors(join).size() < 2 || flow.loop_end(join) || code.empty() ||
        code.front().execution != Scope::workgroup) {
      continue;
    }
    const Instruction barrier = code.front();
    code.erase(code.begin());
    for (const std::size_t from : flow.predecessors(join)) {
      const BlockId copy = builder.new_block();
      auto& edges = function.blocks[from].exit.edges;
      Edge& edge = edges[slot(edges[0].target) == join ? 0 : 1];
      function[copy] = {.instructions = {barrier}, .exit = Exit::jump(edge)};
      edge = {copy};
    }
  }
  order_blocks(function);
}

}  // namespace

Mutants control_flow_mutants() {
  return {
      after("combine_barriers",
            {"spin_loop_deleted", "A loop that holds only a relaxed load is deleted"},
            delete_idle_spins),
      after("combine_barriers", {"load_hoisted_from_loop", "A load is hoisted out of its loop"},
            hoist_loads),
      after("combine_barriers",
            {"barrier_duplicated", "A control barrier is copied into the branches before it"},
            duplicate_barriers),
  };
}

}  // namespace litmus::compiler::seeding
