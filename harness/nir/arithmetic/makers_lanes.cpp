// The subgroup intrinsics that stand for one maker's instructions.
#include <algorithm>

#include "harness/nir/arithmetic/lanes.h"

namespace litmus::nir::arithmetic {
namespace {

using operational::Lane;
using spv::GroupOperation;

// Each lane's first operand as the lane that its second names has it, or zero if that is not
// active.
void take_or_zero(std::uint32_t, std::span<Lane> lanes) {
  for (Lane& lane : lanes) {
    const auto found = std::ranges::find(lanes, lane.second.bits, &Lane::id);
    lane.result = found != lanes.end() ? found->first : Scalar{};
  }
}

// The upper half of each cluster takes the second operand of the last active lane of the lower
// half.
void pass_upwards(std::uint32_t cluster, std::span<Lane> lanes) {
  const Lane* giver = nullptr;
  for (Lane& lane : lanes) {
    if (lane.id % cluster < cluster / 2) giver = &lane;
    const bool takes = giver != nullptr && giver != &lane && (giver->id ^ lane.id) < cluster;
    lane.result = takes ? giver->second : lane.first;
  }
}

void is_last_of_eight(std::uint32_t, std::span<Lane> lanes) {
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    lanes[i].result = {i + 1 == lanes.size() || lanes[i + 1].id / 8 != lanes[i].id / 8};
  }
}

// The first operand of the first lane whose second is true.
void take_chosen(std::uint32_t, std::span<Lane> lanes) {
  const auto chosen =
      std::ranges::find_if(lanes, [](const Lane& lane) { return lane.second.bits != 0; });
  for (Lane& lane : lanes) {
    lane.result = chosen != lanes.end() ? chosen->first : Scalar{0, any_value};
  }
}

Registers each_component(const Lanes& x, operational::Collective collective, Register operand) {
  Registers results = x.source(0).components;
  for (Register& value : results) value = x.emitter.collective(collective, value, operand);
  return results;
}

// The lanes below this one that are in the mask.
Register count_below(const Lanes& x, const Vector& mask) {
  Registers words = regroup(x.emitter, mask.components, mask.bits, 32);
  words.resize(4, operational::zero);
  return x.as(spv::Op::OpGroupNonUniformBallotBitCount, {{32, words}},
              {static_cast<std::uint32_t>(GroupOperation::ExclusiveScan)})[0];
}

script::Computed lower_amd(const Lanes& x, std::string_view name) {
  const auto masked = [&](std::uint32_t mask) { return x("iand", x.lane, x.number(mask)); };
  if (name == "mbcnt_amd") return Registers{x("iadd", count_below(x, x.source(0)), x.scalar(1))};
  if (name == "write_invocation_amd") {
    return Registers{x.emitter.select(x("ieq", x.lane, x.scalar(2)), x.scalar(1), x.scalar(0))};
  }
  if (name == "masked_swizzle_amd") {
    const std::vector<int> masks = x.numbers("swizzle_mask", 3);  // and, or, xor
    const Register kept = x("ior", masked(masks[0] | ~31), x.number(masks[1] & 31));
    return x.shuffled(x("ixor", kept, x.number(masks[2] & 31)));
  }
  if (name == "quad_swizzle_amd") {
    std::uint32_t picks = 0;  // printed as four digits, with the first lane's first
    for (int digits = x.numbers("swizzle_mask", 1)[0], i = 0; i < 4; ++i, digits /= 10) {
      picks = picks << 2 | (digits % 10 & 3);
    }
    const Register at = x("ishl", masked(3), x.number(1));
    return x.shuffled(x("ior", masked(~3U), x("ubfe", x.number(picks), at, x.number(2))));
  }
  if (name == "lane_permute_16_amd") {
    const Register picks = x.emitter.select(masked(8), x.scalar(2), x.scalar(1));
    const Register at = x("ishl", masked(7), x.number(2));
    return x.shuffled(x("ior", masked(~15U), x("ubfe", picks, at, x.number(4))));
  }
  if (name == "dpp16_shift_amd") {
    const auto by = static_cast<std::uint32_t>(x.numbers("base", 1)[0]);
    const Register from = x("iadd", x.lane, x.number(by));
    const Register leaves_row = x("ushr", x("ixor", from, x.lane), x.number(4));
    return each_component(x, {take_or_zero}, x.emitter.select(leaves_row, x.number(~0U), from));
  }
  return std::nullopt;
}

// Adreno scans each eight lanes with `brcst_active_ir3`, which leaves their total in the last.
script::Computed lower_ir3(const Lanes& x, std::string_view name) {
  const auto is_last = [&] { return x.emitter.collective({is_last_of_eight}, operational::zero); };
  if (name == "read_invocation_cond_ir3") return each_component(x, {take_chosen}, x.scalar(1));
  if (name == "read_getlast_ir3") return each_component(x, {take_chosen}, is_last());
  if (name == "brcst_active_ir3") {
    const int cluster = x.numbers("cluster_size", 1)[0];
    if (cluster < 2) return std::nullopt;
    return each_component(x, {pass_upwards, static_cast<std::uint32_t>(cluster)}, x.scalar(1));
  }
  const bool is_exclusive = name == "exclusive_scan_clusters_ir3";
  const bool is_scan = is_exclusive || name == "inclusive_scan_clusters_ir3";
  if (!is_scan && name != "reduce_clusters_ir3") return std::nullopt;

  const std::uint8_t bits = x.source(0).bits;
  // An exclusive scan gives the first lane the operation's identity.
  const Vector scanned{bits, x.reduced(x.source(0), GroupOperation::ExclusiveScan)};
  const Register identity = x.as(spv::Op::OpGroupNonUniformBroadcastFirst, {scanned})[0];
  const Vector totals{bits, {x.emitter.select(is_last(), x.scalar(0), identity)}};
  if (!is_scan) return x.reduced(totals, GroupOperation::Reduce);
  const Register earlier = x.reduced(totals, GroupOperation::ExclusiveScan)[0];
  return Registers{apply(x.emitter, x.attribute("reduction_op"), {bits, bits},
                         x.scalar(is_exclusive ? 1 : 0), earlier)};
}

script::Computed lower_agx(const Lanes& x, std::string_view name) {
  const auto ballot = [&](Register vote) {
    return x.as(spv::Op::OpGroupNonUniformBallot, {{1, {vote}}})[0];
  };
  if (name == "load_active_subgroup_count_agx") {
    return Registers{x("bit_count", ballot(x.number(1)))};
  }
  if (name == "load_active_subgroup_invocation_agx") {
    return Registers{count_below(x, {32, {ballot(x.number(1))}})};
  }
  if (name == "quad_ballot_agx") {
    return Registers{x("ubfe", ballot(x.scalar(0)), x("iand", x.lane, x.number(28)), x.number(4))};
  }
  return std::nullopt;
}

}  // namespace

script::Computed lower_makers_lanes(const Lanes& x) {
  const std::string_view name = x.instruction.name;
  if (name.ends_with("_amd")) return lower_amd(x, name);
  if (name.ends_with("_ir3")) return lower_ir3(x, name);
  return lower_agx(x, name);
}

}  // namespace litmus::nir::arithmetic
