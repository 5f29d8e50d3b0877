// What may differ between the lanes of one SIMD-group.
#pragma once

#include <vector>

#include "compiler/ir/control_flow.h"
#include "compiler/ir/ir.h"

namespace litmus::compiler {

class Divergence {
 public:
  Divergence(const Shader& shader, const ControlFlow& flow);

  bool is_divergent(Operand operand) const { return operand.is_value() && values_[operand.bits]; }
  // Some lanes may run the block while others do not.
  bool is_partial(std::size_t block) const { return partial_[block]; }

 private:
  bool diverges(const Instruction& in) const;
  void visit(const Function& function, const ControlFlow& flow, std::size_t position);
  void part_lanes(const Function& function, const ControlFlow& flow, std::size_t branch);
  void mark(std::vector<bool>& set, std::size_t member);

  std::vector<bool> values_;
  std::vector<bool> partial_;
  std::vector<bool> parted_;     // branches whose lanes have been followed
  std::vector<bool> straggles_;  // blocks of loops that lanes may leave at different times
  bool grew_ = false;
};

}  // namespace litmus::compiler
