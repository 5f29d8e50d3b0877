#include "compiler/ir/divergence.h"

#include <algorithm>
#include <set>

#include "compiler/ir/effects.h"

namespace litmus::compiler {
namespace {

bool is_per_lane(Input input) {
  return input < Input::workgroup_id_x ||
         (input >= Input::local_index && input != Input::subgroup_id);
}

}  // namespace

Divergence::Divergence(const Shader& shader, const ControlFlow& flow)
    : values_(shader.value_count),
      partial_(shader.entry().blocks.size()),
      parted_(partial_),
      straggles_(partial_) {
  do {
    grew_ = false;
    for (std::size_t block = 0; block < partial_.size(); ++block)
      visit(shader.entry(), flow, block);
  } while (grew_);
}

void Divergence::mark(std::vector<bool>& set, std::size_t member) {
  grew_ = grew_ || !set[member];
  set[member] = true;
}

// Lanes that load one address in one instruction all get one value.
bool Divergence::diverges(const Instruction& in) const {
  return effects_of(in.op).divergent || (in.op == Op::input && is_per_lane(in.input)) ||
         std::any_of(in.operands.begin(), in.operands.end(),
                     [&](Operand operand) { return is_divergent(operand); });
}

void Divergence::visit(const Function& function, const ControlFlow& flow, std::size_t position) {
  const Block& block = function.blocks[position];
  for (const Instruction& in : block.instructions) {
    if (!straggles_[position] && !diverges(in)) continue;
    for (const ValueId result : in.results) mark(values_, slot(result));
  }
  const bool splits = block.exit.kind == Exit::Kind::branch && is_divergent(block.exit.operands[0]);
  if (splits && !parted_[position]) part_lanes(function, flow, position);
  for (const Edge& edge : block.exit.edges) {
    for (std::size_t i = 0; i < edge.arguments.size(); ++i) {
      if (splits || partial_[position] || is_divergent(edge.arguments[i])) {
        mark(values_, slot(function[edge.target].parameters[i]));
      }
    }
  }
}

// Follows the lanes until all their paths have met in one block.
void Divergence::part_lanes(const Function& function, const ControlFlow& flow, std::size_t branch) {
  mark(parted_, branch);
  std::set<std::size_t> ahead;
  const auto follow = [&](std::size_t from) {
    const Exit& exit = function.blocks[from].exit;
    if (exit.edges.empty()) ahead.insert(function.blocks.size());
    for (const Edge& edge : exit.edges) {
      const std::size_t to = slot(edge.target);
      if (to > from) ahead.insert(to);
      if (to > branch) continue;
      for (std::size_t inside = to; inside <= *flow.loop_end(to); ++inside) {
        partial_[inside] = straggles_[inside] = true;
        for (const Edge& out : function.blocks[inside].exit.edges) {
          if (slot(out.target) > *flow.loop_end(to)) ahead.insert(slot(out.target));
        }
      }
    }
  };
  follow(branch);
  while (ahead.size() > 1) {
    const std::size_t next = ahead.extract(ahead.begin()).value();
    partial_[next] = true;
    follow(next);
  }
}

}  // namespace litmus::compiler
