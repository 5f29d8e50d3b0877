// Walks that carry a set of facts along every path until nothing more is learned. `Facts` starts
// empty and is joined with `|`; `step(instruction, facts)` may only add to it.
#pragma once

#include <vector>

#include "compiler/ir/ir.h"

namespace litmus::compiler {

template <typename Facts>
bool learn(Facts& facts, const Facts& more) {
  const Facts before = facts;
  facts = facts | more;
  return facts != before;
}

// Each instruction is given the facts of all that may run before it.
template <typename Facts, typename Step>
void walk_forward(Function& function, const Step& step) {
  std::vector<Facts> at_entry(function.blocks.size());
  for (bool again = true; again;) {
    again = false;
    for (std::size_t block = 0; block < at_entry.size(); ++block) {
      Facts facts = at_entry[block];
      for (Instruction& in : function.blocks[block].instructions) step(in, facts);
      for (const Edge& edge : function.blocks[block].exit.edges) {
        again |= learn(at_entry[slot(edge.target)], facts) && slot(edge.target) <= block;
      }
    }
  }
}

// Each instruction is given the facts of all that may run after it.
template <typename Facts, typename Step>
void walk_backward(Function& function, const Step& step) {
  std::vector<Facts> from_entry(function.blocks.size());
  for (bool again = true; again;) {
    again = false;
    for (std::size_t position = from_entry.size(); position-- > 0;) {
      Block& block = function.blocks[position];
      Facts facts{};
      for (const Edge& edge : block.exit.edges) learn(facts, from_entry[slot(edge.target)]);
      for (std::size_t i = block.instructions.size(); i-- > 0;) step(block.instructions[i], facts);
      again |= learn(from_entry[position], facts);
    }
  }
}

}  // namespace litmus::compiler
