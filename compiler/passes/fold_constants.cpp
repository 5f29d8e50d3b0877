// Arithmetic wraps, so sums may be regrouped and a shift or a product distributes over a sum.
// Besides computing what it can, this moves each constant to the outside of its sum, where the
// alias analysis sees that `a[i]` and `a[i + 1]` are neighbours. It touches no access.
#include <bit>

#include "compiler/ir/aliasing.h"
#include "compiler/ir/effects.h"
#include "compiler/ir/evaluate.h"
#include "compiler/ir/rewrite.h"
#include "compiler/passes/passes.h"

namespace litmus::compiler {
namespace {

class Folding {
 public:
  Replacement fold(Builder& builder, const Instruction& in) {
    if (!is_arithmetic(in.op)) return std::nullopt;
    const Operand a = in.operands[0];
    const Operand b = in.operands.size() > 1 ? in.operands[1] : Operand{};
    const Operand c = in.operands.size() > 2 ? in.operands[2] : Operand{};
    if (const auto known = simplify(in.op, a, b, c)) return Operands{*known};
    if (const auto regrouped = regroup(builder, in.op, a, b)) return Operands{*regrouped};

    const bool is_shift =
        (in.op == Op::mul || in.op == Op::udiv) && b.is_constant() && std::has_single_bit(b.bits);
    if (is_shift || (effects_of(in.op).commutes && a.is_constant())) {
      return Operands{builder.emit(in.op, a, b)};
    }
    sums_.note(in);
    return std::nullopt;
  }

 private:
  std::optional<Operand> regroup(Builder& builder, Op op, Operand a, Operand b) {
    const SplitOffset left = sums_.split(a);
    const SplitOffset right = sums_.split(b);
    if (op == Op::add || op == Op::sub) {
      const bool in_form = op == Op::add && b.is_constant() && left.constant == 0;
      if (in_form || (left.constant == 0 && right.constant == 0)) return std::nullopt;
      return sum(builder, builder.emit(op, left.varying, right.varying),
                 evaluate(op, left.constant, right.constant));
    }
    if ((op == Op::shl || op == Op::mul) && b.is_constant() && left.constant != 0) {
      return sum(builder, builder.emit(op, left.varying, b), evaluate(op, left.constant, b.bits));
    }
    return std::nullopt;
  }

  Operand sum(Builder& builder, Operand varying, Word constant) {
    const Operand result = builder.emit(Op::add, varying, constant);
    if (result.is_value() && constant != 0) sums_.note(builder.block().instructions.back());
    return result;
  }

  Sums sums_;
};

}  // namespace

bool fold_constants(Shader& shader) {
  Folding folding;
  return rewrite(
      shader, [&](Builder& builder, const Instruction& in) { return folding.fold(builder, in); });
}

}  // namespace litmus::compiler
