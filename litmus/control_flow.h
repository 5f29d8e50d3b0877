// The control-flow graph of one thread. Its nodes are the positions of the instructions, labels
// included.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "litmus/test.h"

namespace litmus {

using Code = std::span<const Instruction>;

Comparison negated(Comparison comparison);

class ControlFlow {
 public:
  explicit ControlFlow(Code code);  // which must outlive it

  // Of its first definition, or the end of the code if it has none.
  std::size_t position_of(LabelId label) const;
  // Where the jump or branch at `at` goes. Any other instruction is its own target.
  std::size_t target(std::size_t at) const;
  // What lies between the instruction and its target.
  Code crossed_by(std::size_t at) const;
  std::size_t back_edges() const;

  // By position.
  std::vector<bool> reachable_from(std::size_t start) const;
  std::vector<bool> skippable() const;  // a forward jump leads past it

  // Cut wherever no jump crosses. Every execution that ends passes through each piece once.
  std::vector<Code> pieces() const;

 private:
  Code code_;
  std::map<LabelId, std::size_t> labels_;
};

inline bool has_loop(const Thread& thread) {
  return ControlFlow(thread.instructions).back_edges() != 0;
}

}  // namespace litmus
