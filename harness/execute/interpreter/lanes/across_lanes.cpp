#include <algorithm>
#include <functional>

#include "harness/execute/interpreter/lanes/arithmetic.h"

namespace litmus::interpreter {
namespace {

using agx::Instruction;
using agx::Op;
using agx::Width;

unsigned shuffled_lane(const Instruction& instruction, const Registers& registers, unsigned lane,
                       LaneSet running) {
  const unsigned width = instruction.whole_simdgroup ? agx::simd_width : 4;
  const unsigned first = lane / width * width;
  const auto b = [&](unsigned l) { return registers.read(instruction.src[1], l) & 0xffff; };
  const auto or_own = [&](std::uint64_t index) { return index < width ? first + index : lane; };
  switch (instruction.shuffle_mode) {
    case agx::ShuffleMode::lane_xor: return or_own((lane - first) ^ b(lane));
    case agx::ShuffleMode::up: return or_own(lane - first - b(lane));
    case agx::ShuffleMode::down: return or_own(lane - first + b(lane));
    case agx::ShuffleMode::lane: break;
  }
  if (b(lane) >= width) return lane;
  // A quad offers one value, chosen by all of its lanes, the inactive ones too.
  unsigned chosen = (first + b(lane)) & ~3U;
  for (const unsigned chooser : Members(quad_of(chosen) & running)) chosen |= b(chooser) & 3;
  return chosen;
}

std::uint64_t reduce(const Instruction& instruction, const Registers& registers, LaneSet lanes) {
  const Width width = instruction.src[0].width;
  const auto fold = [&](std::int64_t result, bool is_signed, auto combine) {
    for (const unsigned lane : Members(lanes)) {
      const std::int64_t value = registers.read(instruction.src[0], lane);
      result = combine(result, is_signed ? sign_extended(value, width) : value);
    }
    return result;
  };
  const auto least = [](std::int64_t a, std::int64_t b) { return std::min(a, b); };
  const auto greatest = [](std::int64_t a, std::int64_t b) { return std::max(a, b); };
  const std::int64_t ones = (1LL << bits_in(instruction.dest.width)) - 1;
  switch (instruction.reduction) {
    case agx::Reduction::bit_and: return fold(ones, false, std::bit_and());
    case agx::Reduction::bit_or: return fold(0, false, std::bit_or());
    case agx::Reduction::bit_xor: return fold(0, false, std::bit_xor());
    case agx::Reduction::add: return fold(0, false, std::plus());
    case agx::Reduction::umin: return fold(ones, false, least);
    case agx::Reduction::umax: return fold(0, false, greatest);
    case agx::Reduction::smin: return fold(ones / 2, true, least);
    case agx::Reduction::smax: return fold(-(ones / 2) - 1, true, greatest);
    default: return reduce_floats(instruction, registers, lanes);
  }
}

}  // namespace

void compute_across_lanes(const Instruction& instruction, Registers& registers, LaneSet active,
                          LaneSet running) {
  const auto each = [&](auto value) { set_each_lane(instruction, registers, active, value); };
  if (instruction.op == Op::shuffle) {
    return each([&](unsigned lane) {
      return registers.read(instruction.src[0],
                            shuffled_lane(instruction, registers, lane, running));
    });
  }
  if (instruction.op == Op::reduce) {
    return each([&](unsigned lane) {
      const LaneSet peers = instruction.whole_simdgroup ? active : active & quad_of(lane);
      return reduce(instruction, registers, instruction.prefix ? peers & lanes_below(lane) : peers);
    });
  }
  const LaneSet met = lanes_meeting_condition(instruction, registers, active);
  each(
      [&](unsigned lane) { return instruction.whole_simdgroup ? met : met >> (lane & ~3U) & 0xf; });
}

}  // namespace litmus::interpreter
