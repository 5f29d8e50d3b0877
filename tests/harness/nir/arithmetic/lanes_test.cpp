#include "harness/nir/arithmetic/arithmetic.h"
#include "tests/harness/script/arithmetic/calculator.h"

namespace litmus::nir {
namespace {

using script::exactly;
using script::Scalars;

// Each lane's result, for sources that are given lane by lane.
Scalars across(const std::vector<std::uint32_t>& active, std::string_view name,
               const std::vector<Scalars>& given, std::vector<Attribute> attributes = {},
               std::uint8_t bits = 32) {
  script::Calculator calculator(active);
  std::vector<Vector> sources;
  sources.reserve(given.size());
  for (const Scalars& source : given) sources.push_back({32, {calculator.add(source)}});
  const Instruction instruction{
      .name = name, .result = Definition{{}, bits}, .attributes = std::move(attributes)};
  const auto results =
      lower_across_lanes(calculator, instruction, sources, operational::local_index, 64);
  return calculator[results.value().at(0)];
}

const std::vector<std::uint32_t> quad{4, 5, 6, 7};
const std::vector<std::uint32_t> sparse{1, 6, 9, 40};
const Scalars values = exactly({1, 20, 300, 4000});
const Attribute adding{"reduction_op", "iadd"};

TEST(NirLanes, BallotsAndVotesSeeTheActiveLanes) {
  const Scalars votes = exactly({1, 0, 0, 1});
  EXPECT_EQ(across(sparse, "ballot", {votes}, {}, 64)[1].bits, 0x10000000002);
  EXPECT_EQ(across(sparse, "elect", {}), exactly({1, 0, 0, 0}));
  EXPECT_EQ(across(sparse, "last_invocation", {})[0].bits, 40);
  EXPECT_EQ(across(sparse, "vote_all", {votes})[0].bits, 0);
  EXPECT_EQ(across(quad, "inverse_ballot", {Scalars(4, {0x60})}), exactly({0, 1, 1, 0}));
  EXPECT_EQ(across(quad, "mbcnt_amd", {Scalars(4, {0x53}), values}), exactly({3, 23, 303, 4004}));
}

TEST(NirLanes, ReducesAndScans) {
  EXPECT_EQ(across(sparse, "reduce", {values}, {adding, {"cluster_size", "0"}})[2].bits, 4321);
  EXPECT_EQ(across(sparse, "reduce", {values}, {adding, {"cluster_size", "8"}}),
            exactly({21, 21, 300, 4000}));
  EXPECT_EQ(across(sparse, "exclusive_scan", {values}, {adding}), exactly({0, 1, 21, 321}));
  EXPECT_THROW(across(sparse, "inclusive_scan", {values}, {{"reduction_op", "isub"}}), Unknown);
}

TEST(NirLanes, AdrenoScansEightLanesAtATime) {
  const Scalars zeros(4);
  EXPECT_EQ(across({0, 1, 4, 12}, "brcst_active_ir3", {zeros, values}, {{"cluster_size", "8"}}),
            exactly({0, 0, 20, 0}));
  EXPECT_EQ(across(sparse, "reduce_clusters_ir3", {values}, {adding})[0].bits, 4320);
  EXPECT_EQ(across(sparse, "inclusive_scan_clusters_ir3", {values}, {adding}),
            exactly({1, 20, 320, 4320}));
  EXPECT_EQ(across(sparse, "read_getlast_ir3", {values})[3].bits, 20);
}

TEST(NirLanes, ShufflesAndSwizzles) {
  EXPECT_EQ(across(quad, "quad_swap_vertical", {values}), exactly({300, 4000, 1, 20}));
  EXPECT_EQ(across(quad, "quad_swizzle_amd", {values}, {{"swizzle_mask", "0132"}}),
            exactly({1, 20, 4000, 300}));
  EXPECT_EQ(across(quad, "masked_swizzle_amd", {values}, {{"swizzle_mask", "((id & 30) | 0) ^ 2"}}),
            exactly({300, 300, 1, 1}));
  EXPECT_EQ(across({14, 15, 16, 17}, "dpp16_shift_amd", {values}, {{"base", "-1"}}),
            exactly({0, 1, 0, 300}));
  EXPECT_THAT(across(quad, "shuffle", {values, Scalars(4, {9})})[0], script::IsAnything());
}

TEST(NirLanes, DerivativesAreDifferencesWithinAQuad) {
  const Scalars heights = script::reals({1, 2, 4, 8});
  EXPECT_EQ(across(quad, "ddx_fine", {heights}), script::reals({1, 1, 4, 4}));
  EXPECT_EQ(across(quad, "ddy_coarse", {heights}), script::reals({3, 3, 3, 3}));
}

}  // namespace
}  // namespace litmus::nir
