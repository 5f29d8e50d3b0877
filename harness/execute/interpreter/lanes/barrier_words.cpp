#include "harness/execute/interpreter/lanes/barrier_words.h"

#include <algorithm>
#include <utility>

#include "harness/execute/interpreter/lanes/registers.h"

namespace litmus::interpreter {
namespace {

using Sequence = std::span<const agx::BarrierWord>;

// Words from outside the sequence neither help nor harm. True once it is whole.
bool advance_through(Sequence sequence, agx::BarrierWord word, std::uint8_t& matched) {
  if (word == sequence.front()) matched = 0;
  if (word == sequence[matched]) ++matched;
  if (matched < sequence.size()) return false;
  matched = 0;
  return true;
}

}  // namespace

BarrierWords::Effect BarrierWords::next(agx::BarrierWord word) {
  const auto in = [word](Sequence sequence) {
    return std::find(sequence.begin(), sequence.end(), word) != sequence.end();
  };
  if (!in(agx::device_barrier) && !in(agx::after_image_atomic)) throw NotModelled{"this barrier"};

  // A barrier over images puts its image words after its fence, and a write-only image has no
  // others. So for that lowering to be correct, the fence must cover the writes that they complete.
  if (advance_through(agx::image_barrier, word, image_words_)) return {true, last_fence_};

  const FenceScope fence = advance_through(agx::device_barrier, word, device_words_)
                               ? FenceScope::device
                           : word == agx::BarrierWord::threadgroup ? FenceScope::threadgroup
                                                                   : FenceScope::none;
  last_fence_ = std::max(last_fence_, fence);
  return {false, fence};
}

BarrierWords::Effect BarrierWords::around_execution_barrier(std::span<const Line> following) {
  BarrierWords ahead = std::exchange(*this, {});
  if (ahead.image_words_ != agx::image_barrier.size() / 2) return {};
  for (const Line& line : following) {
    if (is_register_only(line.instruction.op)) continue;
    if (line.instruction.op != agx::Op::memory_barrier) break;
    const Effect effect = ahead.next(line.instruction.barrier);
    if (effect.completes_image_writes) return effect;
    if (effect.fence != FenceScope::none) break;
  }
  return {};
}

}  // namespace litmus::interpreter
