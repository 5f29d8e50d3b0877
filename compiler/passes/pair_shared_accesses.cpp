// Two plain loads, or two plain stores, of one workgroup variable become one instruction when
// their distance is known and fits. The second load moves up, or the first store down, and only
// past instructions that it is independent of. The pair is still two accesses of one word each.
#include <algorithm>
#include <tuple>
#include <utility>

#include "compiler/ir/aliasing.h"
#include "compiler/ir/effects.h"
#include "compiler/passes/passes.h"

namespace litmus::compiler {
namespace {

class Pairing {
 public:
  Pairing(Shader& shader, const Aliasing& aliasing, Block& block)
      : shader_(shader), aliasing_(aliasing), code_(block.instructions) {}

  // Tries the instruction with each one after it.
  bool pair(std::size_t first) {
    const Instruction& a = code_[first];
    if ((a.op != Op::load && a.op != Op::store) || !is_ordinary_access(a) ||
        modes_of(shader_, a) != Modes::shared) {
      return false;
    }
    const std::size_t end = std::min(code_.size(), first + motion_window);
    for (std::size_t second = first + 1; second < end; ++second) {
      const Instruction& b = code_[second];
      if (std::tie(a.op, a.sharing, a.scope) == std::tie(b.op, b.sharing, b.scope) &&
          !b.is_volatile && a.base() == b.base() && can_meet(first, second) &&
          merge(first, second)) {
        return true;
      }
    }
    return false;
  }

 private:
  bool can_meet(std::size_t first, std::size_t second) const {
    const Instruction& moving = code_[code_[first].op == Op::load ? second : first];
    return std::all_of(code_.begin() + first + 1, code_.begin() + second,
                       [&](const Instruction& in) { return aliasing_.independent(moving, in); });
  }

  bool merge(std::size_t first, std::size_t second) {
    const SplitOffset a = aliasing_.split(code_[first].offset());
    const SplitOffset b = aliasing_.split(code_[second].offset());
    const Word lowest =
        static_cast<std::int32_t>(b.constant - a.constant) < 0 ? b.constant : a.constant;
    const auto offsets = PairOffsets::from_bytes(a.constant - lowest, b.constant - lowest);
    if (a.varying != b.varying || a == b || !offsets) return false;

    const bool loads = code_[first].op == Op::load;
    Instruction both = code_[first];
    both.op = loads ? Op::load_pair : Op::store_pair;
    both.pair = *offsets;
    both.operands[1] = a.varying.is_value() ? a.varying : lowest;
    if (loads) both.results.push_back(code_[second].results[0]);
    if (!loads) both.operands.push_back(code_[second].stored());

    code_[loads ? first : second] = std::move(both);
    code_.erase(code_.begin() + (loads ? second : first));
    if (a.varying.is_value() && lowest != 0) add_to_offset(loads ? first : second - 1, lowest);
    return true;
  }

  void add_to_offset(std::size_t access, Word constant) {
    const ValueId sum = shader_.new_value();
    const Operand varying = std::exchange(code_[access].operands[1], sum);
    code_.insert(code_.begin() + access, Instruction{Op::add, {varying, constant}, {sum}});
  }

  Shader& shader_;
  const Aliasing& aliasing_;
  std::vector<Instruction>& code_;
};

}  // namespace

bool pair_shared_accesses(Shader& shader) {
  const Aliasing aliasing(shader);
  bool changed = false;
  for (Block& block : shader.entry().blocks) {
    Pairing pairing(shader, aliasing, block);
    for (std::size_t index = 0; index < block.instructions.size(); ++index) {
      while (pairing.pair(index)) changed = true;
    }
  }
  return changed;
}

}  // namespace litmus::compiler
