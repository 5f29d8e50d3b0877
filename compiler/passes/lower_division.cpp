// AGX cannot divide integers. This is long division, one bit of the quotient to an iteration from
// the top: the divisor goes into the rest at that bit exactly if it is at most the rest shifted
// down by it, so nothing overflows. A divisor of 0 goes in every time, as `evaluate` has it.
#include "compiler/ir/rewrite.h"
#include "compiler/passes/passes.h"

namespace litmus::compiler {
namespace {

Operand divide(Builder& builder, Operand dividend, Operand divisor) {
  const BlockId loop = builder.new_block(3);
  const BlockId done = builder.new_block();
  builder.block().exit = Exit::jump({loop, {31, dividend, 0}});

  builder.move_to(loop);
  const Operands state = builder.parameters(loop);
  const Operand bit = state[0];
  const Operand rest = state[1];
  const Operand too_big = builder.emit(Op::uless, builder.emit(Op::ushr, rest, bit), divisor);
  const Operand place = builder.emit(Op::select, too_big, 0, builder.emit(Op::shl, 1, bit));
  const Operand quotient = builder.emit(Op::bit_or, state[2], place);
  Operands next{builder.emit(Op::sub, bit, 1),
                builder.emit(Op::sub, rest, builder.emit(Op::mul, divisor, place)), quotient};
  builder.block().exit = Exit::branch(bit, {loop, std::move(next)}, {done});

  builder.move_to(done);
  return quotient;
}

}  // namespace

bool lower_division(Shader& shader) {
  return rewrite(shader, [](Builder& builder, const Instruction& in) -> Replacement {
    if (in.op != Op::udiv) return std::nullopt;
    return Operands{divide(builder, in.operands[0], in.operands[1])};
  });
}

}  // namespace litmus::compiler
