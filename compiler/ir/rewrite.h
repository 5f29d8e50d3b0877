// The ways in which passes change a shader.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "compiler/ir/builder.h"
#include "compiler/ir/ir.h"

namespace litmus::compiler {

// Uses of values that are to become uses of other operands.
class Substitution {
 public:
  void replace(ValueId value, Operand with);
  Operand operator()(Operand operand) const;
  void apply(Operands& operands) const;
  void apply(Function& function) const;
  bool empty() const { return replacements_.empty(); }

 private:
  std::vector<std::optional<Operand>> replacements_;
};

// How often each value of the entry point is used.
std::vector<Word> count_uses(const Shader& shader);

// Numbers the values in the order of their definitions.
void renumber_values(Shader& shader);

// Either leaves the instruction and returns nothing, or writes what replaces it, which may span
// blocks, and returns what stands for its results.
using Replacement = std::optional<Operands>;
using Rule = std::function<Replacement(Builder&, const Instruction&)>;

// Offers the rule each instruction in order, with earlier replacements already in its operands.
// True if it took one.
bool rewrite(Shader& shader, const Rule& rule);

}  // namespace litmus::compiler
