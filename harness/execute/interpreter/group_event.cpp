#include "harness/execute/interpreter/group_event.h"

#include <algorithm>

namespace litmus::interpreter {

std::uint32_t Access::result(std::uint32_t old) const {
  if (kind != Kind::atomic) return kind == Kind::store ? operand : old;
  using enum agx::AtomicOp;
  switch (atomic) {
    case add: return old + operand;
    case sub: return old - operand;
    case exchange: return operand;
    case compare_exchange: return old == expected ? operand : old;
    case umin: return std::min(old, operand);
    case umax: return std::max(old, operand);
    case smin: return std::min<std::int32_t>(old, operand);
    case smax: return std::max<std::int32_t>(old, operand);
    case bit_and: return old & operand;
    case bit_or: return old | operand;
    case bit_xor: return old ^ operand;
  }
  return old;
}

}  // namespace litmus::interpreter
