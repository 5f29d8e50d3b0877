// What each arithmetic operation computes.
#pragma once

#include "compiler/ir/ir.h"

namespace litmus::compiler {

constexpr bool is_arithmetic(Op op) { return op < Op::input; }

// Defined for every input: a shift takes its count modulo 32, a division by zero gives all ones,
// and a conversion from float saturates.
Word evaluate(Op op, Word a, Word b = 0, Word c = 0);

}  // namespace litmus::compiler
