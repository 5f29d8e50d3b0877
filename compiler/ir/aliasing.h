// Which accesses may touch the same word, and so which instructions may change places.
#pragma once

#include <vector>

#include "compiler/ir/ir.h"

namespace litmus::compiler {

// How far a pass looks for a partner or a place, which keeps its time linear.
inline constexpr std::size_t motion_window = 32;

// An offset as `varying + constant`. A constant one has 0 for `varying`.
struct SplitOffset {
  Operand varying;
  Word constant = 0;

  bool operator==(const SplitOffset&) const = default;
};

// The values that are another plus a constant.
class Sums {
 public:
  void note(const Instruction& in);
  SplitOffset split(Operand offset) const;

 private:
  std::vector<SplitOffset> parts_;
};

// About the entry point, as it was when this was made.
class Aliasing {
 public:
  explicit Aliasing(const Shader& shader);

  SplitOffset split(Operand offset) const { return sums_.split(offset); }
  bool may_alias(const Instruction& a, const Instruction& b) const;
  // Both are accesses of one word, and it is the same word through the same reference.
  bool same_word(const Instruction& a, const Instruction& b) const;
  // Whether two neighbours may change places, as far as their effects go.
  bool independent(const Instruction& a, const Instruction& b) const;

 private:
  const Shader& shader_;
  Sums sums_;
};

}  // namespace litmus::compiler
