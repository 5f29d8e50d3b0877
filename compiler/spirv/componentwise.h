// Applies a scalar formula to each component of an instruction's 32-bit operands.
#pragma once

#include "compiler/spirv/context.h"

namespace litmus::compiler::spirv {

inline constexpr Word sign_bit = Word{1} << 31;

// One component of each operand; those that the instruction lacks are 0.
struct Scalars {
  Builder& builder;
  Operand a, b, c, d;

  Operand operator()(Op op, Operand x, Operand y = {}, Operand z = {}) const {
    return builder.emit(op, x, y, z);
  }
  Operand negation(Operand boolean) const { return (*this)(Op::equal, boolean, 0); }
  Operand magnitude(Operand x) const { return (*this)(Op::smax, x, (*this)(Op::sub, 0, x)); }
  // -x if `sign` is negative.
  Operand with_sign(Operand x, Operand sign) const {
    const Operand mask = (*this)(Op::sshr, sign, 31);
    return (*this)(Op::sub, (*this)(Op::bit_xor, x, mask), mask);
  }
};

using Formula = Operand (*)(const Scalars&);

template <Op op>
Operand directly(const Scalars& s) {
  return s(op, s.a, s.b);
}

// The operands begin at `first`. A scalar among vectors stands for each component.
void apply_componentwise(Context& context, const Inst& in, std::size_t first, Formula formula);

}  // namespace litmus::compiler::spirv
