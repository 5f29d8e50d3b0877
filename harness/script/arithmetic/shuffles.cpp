// Subgroup operations in which each lane takes the value of one other.
#include <algorithm>

#include "harness/script/arithmetic/lowering.h"

namespace litmus::script::arithmetic {
namespace {

using operational::Lane;

constexpr std::uint64_t nowhere = low_bits(64);

// The lane to read, from one's own, the operand, and the size of the cluster that it works in.
using Source = std::uint64_t (*)(std::uint64_t own, std::uint64_t operand, std::uint32_t cluster);

namespace source {

std::uint64_t named(std::uint64_t own, std::uint64_t index, std::uint32_t cluster) {
  return index < cluster ? own / cluster * cluster + index : nowhere;
}

std::uint64_t flipped(std::uint64_t own, std::uint64_t mask, std::uint32_t) { return own ^ mask; }

std::uint64_t below(std::uint64_t own, std::uint64_t delta, std::uint32_t) {
  return delta <= own ? own - delta : nowhere;
}

std::uint64_t above(std::uint64_t own, std::uint64_t delta, std::uint32_t cluster) {
  return delta < cluster ? own + delta : nowhere;
}

std::uint64_t rotated(std::uint64_t own, std::uint64_t delta, std::uint32_t cluster) {
  return cluster == 0 ? nowhere : named(own, (own + delta) % cluster, cluster);
}

// Directions 0, 1 and 2 are horizontal, vertical and diagonal.
std::uint64_t across_quad(std::uint64_t own, std::uint64_t direction, std::uint32_t) {
  return direction < 3 ? own ^ (direction + 1) : nowhere;
}

}  // namespace source

// Which lanes must give the same operand for the result to be defined.
enum class Agreeing : std::uint8_t { none, quad, all };

template <Source from, Agreeing agreeing = Agreeing::none>
void shuffle(std::uint32_t cluster, std::span<Lane> lanes) {
  for (Lane& lane : lanes) {
    const std::uint64_t wanted = from(lane.id, lane.second.bits, cluster);
    const auto found = std::ranges::lower_bound(lanes, wanted, {}, &Lane::id);
    const bool is_active = found != lanes.end() && found->id == wanted;
    lane.result = is_active ? found->first : Scalar{0, any_value};
    if (lane.second.error != 0) lane.result.error = any_value;
    if (lane.second.unwritten != 0) lane.result.unwritten = lane.second.unwritten;
  }
  if (agreeing == Agreeing::none) return;
  for (auto first = lanes.begin(); first != lanes.end();) {
    const auto end = std::find_if(first, lanes.end(), [&](const Lane& lane) {
      return agreeing == Agreeing::quad && lane.id / 4 != first->id / 4;
    });
    const auto agrees = [&](const Lane& lane) { return lane.second.bits == first->second.bits; };
    if (!std::all_of(first, end, agrees)) {
      std::for_each(first, end, [](Lane& lane) { lane.result.error = any_value; });
    }
    first = end;
  }
}

void broadcast_first(std::uint32_t, std::span<Lane> lanes) {
  for (Lane& lane : lanes) lane.result = lanes.front().first;
}

}  // namespace

Computed lower_shuffle(const Instance& instance, spv::Op opcode, std::uint32_t subgroup_size) {
  using enum spv::Op;
  const Computation& given = instance.computation;
  const auto each = [&](operational::Collective::Evaluator evaluator, std::uint32_t cluster) {
    const Register operand =
        given.operands.size() > 1 ? instance.operand(1).front() : operational::zero;
    Registers results = instance.operand(0);
    for (Register& value : results) {
      value = instance.emitter.collective({evaluator, cluster}, value, operand);
    }
    return results;
  };
  switch (opcode) {
    case OpGroupNonUniformBroadcastFirst:
    case OpSubgroupFirstInvocationKHR: return each(broadcast_first, subgroup_size);
    case OpGroupNonUniformBroadcast:
    case OpSubgroupReadInvocationKHR:
      return each(shuffle<source::named, Agreeing::all>, subgroup_size);
    case OpGroupNonUniformShuffle: return each(shuffle<source::named>, subgroup_size);
    case OpGroupNonUniformShuffleXor: return each(shuffle<source::flipped>, subgroup_size);
    case OpGroupNonUniformShuffleUp: return each(shuffle<source::below>, subgroup_size);
    case OpGroupNonUniformShuffleDown: return each(shuffle<source::above>, subgroup_size);
    case OpGroupNonUniformQuadBroadcast: return each(shuffle<source::named, Agreeing::quad>, 4);
    case OpGroupNonUniformQuadSwap: return each(shuffle<source::across_quad>, 4);
    case OpGroupNonUniformRotateKHR: {
      const std::uint32_t cluster = given.literals.empty() ? subgroup_size : given.literals.back();
      return each(shuffle<source::rotated, Agreeing::all>, cluster <= subgroup_size ? cluster : 0);
    }
    default: return std::nullopt;
  }
}

}  // namespace litmus::script::arithmetic
