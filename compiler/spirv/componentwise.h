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
  Operand float_negation(Operand x) const { return (*this)(Op::bit_xor, x, sign_bit); }
  // Of a number and a NaN, these give the number.
  Operand float_minimum(Operand x, Operand y) const {
    return first_if(x, y, (*this)(Op::fless, x, y));
  }
  Operand float_maximum(Operand x, Operand y) const {
    return first_if(x, y, (*this)(Op::fless, y, x));
  }
  Operand first_if(Operand x, Operand y, Operand wins) const {
    return (*this)(Op::select, (*this)(Op::fequal, y, y), (*this)(Op::select, wins, x, y), x);
  }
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
