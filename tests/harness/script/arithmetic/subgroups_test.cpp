#include "tests/harness/script/arithmetic/calculator.h"

namespace litmus::script {
namespace {

using enum spv::Op;
using ::testing::Each;
using ::testing::ElementsAre;

constexpr std::uint32_t whole = 0, inclusive = 1, exclusive = 2, clustered = 3;
constexpr Scalar never_written{0, 0, 7};

class Subgroup {
 public:
  explicit Subgroup(std::vector<std::uint32_t> active, std::uint32_t its_size = 8)
      : calculator(std::move(active)), size(its_size) {}

  Numbers by_lane(const Scalars& values, ScalarType type = u32) {
    return {type, {calculator.add(values)}};
  }
  Numbers same(const std::vector<std::uint64_t>& components) {
    return calculator.add(Operand{u32, exactly(components)});
  }

  Scalars run(spv::Op opcode, const std::vector<Numbers>& operands,
              const std::vector<std::uint32_t>& literals = {}, std::size_t component = 0) {
    const Computation computation{{{}}, operands, literals};
    return calculator[lower_subgroup(calculator, opcode, computation, size).value().at(component)];
  }

 private:
  Calculator calculator;
  std::uint32_t size;
};

TEST(Subgroups, ElectAndBroadcastTheirLowestActiveLane) {
  Subgroup group({2, 3, 6});
  EXPECT_EQ(group.run(OpGroupNonUniformElect, {}), exactly({1, 0, 0}));
  EXPECT_EQ(group.run(OpGroupNonUniformBroadcastFirst, {group.by_lane(exactly({5, 6, 7}))}),
            exactly({5, 5, 5}));
}

TEST(Subgroups, Vote) {
  Subgroup group({0, 1});
  const Numbers split = group.by_lane(exactly({1, 0}), boolean);
  EXPECT_EQ(group.run(OpGroupNonUniformAny, {split}), exactly({1, 1}));
  EXPECT_EQ(group.run(OpSubgroupAllKHR, {split}), exactly({0, 0}));
  EXPECT_EQ(group.run(OpGroupNonUniformAllEqual, {split}), exactly({0, 0}));
  EXPECT_EQ(group.run(OpGroupNonUniformAllEqual, {group.same({4, 5})}), exactly({1, 1}));
  EXPECT_EQ(group.run(OpGroupNonUniformAllEqual, {group.by_lane(reals({0, -0.0}), f32)}),
            exactly({1, 1}));
  EXPECT_THAT(group.run(OpGroupNonUniformAllEqual, {group.by_lane({real(1), real(1, 0.1)}, f32)}),
              Each(IsAnything()));
}

TEST(Subgroups, TakeAndReadBallotsOfSeveralWords) {
  Subgroup group({1, 33, 40}, 64);
  const Numbers votes = group.by_lane(exactly({1, 0, 1}), boolean);
  EXPECT_THAT(group.run(OpGroupNonUniformBallot, {votes}, {}, 1), Each(Scalar{0x100}));
  EXPECT_THAT(group.run(OpGroupNonUniformBallot, {votes}, {}, 2), Each(Scalar{0}));

  const Numbers ballot = group.same({0b110, 0x101, 0xff, 0xff});
  EXPECT_EQ(group.run(OpGroupNonUniformInverseBallot, {ballot}), exactly({1, 0, 1}));
  EXPECT_EQ(group.run(OpGroupNonUniformBallotBitCount, {ballot}, {whole}), exactly({4, 4, 4}));
  EXPECT_EQ(group.run(OpGroupNonUniformBallotBitCount, {ballot}, {inclusive}), exactly({1, 3, 4}));
  EXPECT_EQ(group.run(OpGroupNonUniformBallotBitCount, {ballot}, {exclusive}), exactly({0, 3, 3}));
  EXPECT_THAT(group.run(OpGroupNonUniformBallotFindLSB, {ballot}), Each(Scalar{1}));
  EXPECT_THAT(group.run(OpGroupNonUniformBallotFindMSB, {ballot}), Each(Scalar{40}));
  EXPECT_THAT(group.run(OpGroupNonUniformBallotFindLSB, {group.same({0, 0, 1, 0})}),
              Each(IsAnything()));
  EXPECT_THAT(
      group.run(OpGroupNonUniformBallotBitExtract, {ballot, group.by_lane(exactly({32, 0, 64}))}),
      ElementsAre(Scalar{1}, Scalar{0}, IsAnything()));
}

TEST(Subgroups, ShuffleOnlyFromActiveLanes) {
  Subgroup group({0, 1, 2, 4});
  const Numbers values = group.by_lane(exactly({10, 11, 12, 14}));
  const auto with = [&](spv::Op opcode, std::uint64_t operand) {
    return group.run(opcode, {values, group.same({operand})});
  };
  const Scalar none{0, any_value};
  EXPECT_EQ(with(OpGroupNonUniformShuffleUp, 2), (Scalars{none, none, {10}, {12}}));
  EXPECT_EQ(with(OpGroupNonUniformShuffleDown, 2), (Scalars{{12}, none, {14}, none}));
  EXPECT_EQ(with(OpGroupNonUniformShuffleXor, 4), (Scalars{{14}, none, none, {10}}));
  EXPECT_EQ(with(OpGroupNonUniformShuffle, 8), Scalars(4, none));
  EXPECT_EQ(with(OpGroupNonUniformBroadcast, 4), Scalars(4, {14}));
  EXPECT_EQ(with(OpGroupNonUniformQuadBroadcast, 0), exactly({10, 10, 10, 14}));
  EXPECT_EQ(with(OpGroupNonUniformQuadSwap, 2), (Scalars{none, {12}, {11}, none}));
  EXPECT_EQ(with(OpGroupNonUniformRotateKHR, 6), (Scalars{none, none, {10}, {12}}));
  EXPECT_EQ(group.run(OpGroupNonUniformRotateKHR, {values, group.same({1})}, {2}),
            (Scalars{{11}, {10}, none, none}));
}

TEST(Subgroups, BroadcastOnlyFromALaneThatAllName) {
  Subgroup group({0, 1});
  const Numbers ids = group.by_lane(exactly({1, 0}));
  EXPECT_EQ(group.run(OpGroupNonUniformShuffle, {ids, ids}), exactly({0, 1}));
  EXPECT_THAT(group.run(OpGroupNonUniformBroadcast, {ids, ids}), Each(IsAnything()));
}

TEST(Subgroups, ReduceAndScan) {
  Subgroup group({0, 3, 4, 5});
  const Numbers values = group.by_lane(exactly({1, 2, 3, 0xfc}), i8);
  EXPECT_EQ(group.run(OpGroupNonUniformIAdd, {values}, {whole}), exactly({2, 2, 2, 2}));
  EXPECT_EQ(group.run(OpGroupNonUniformIMul, {values}, {inclusive}), exactly({1, 2, 6, 0xe8}));
  EXPECT_EQ(group.run(OpGroupNonUniformSMax, {values}, {exclusive}), exactly({0x80, 1, 2, 3}));
  EXPECT_EQ(group.run(OpGroupNonUniformSMin, {values}, {clustered, 4}),
            exactly({1, 1, 0xfc, 0xfc}));
  EXPECT_THAT(group.run(OpGroupNonUniformIAdd, {values}, {clustered, 16}), Each(IsAnything()));

  const Numbers floats = group.by_lane(reals({1.5, -2, 3, 4}), f32);
  EXPECT_EQ(group.run(OpGroupNonUniformFAdd, {floats}, {inclusive}), reals({1.5, -0.5, 2.5, 6.5}));
  EXPECT_EQ(group.run(OpGroupNonUniformFMul, {floats}, {exclusive}), reals({1, 1.5, -3, -9}));
  EXPECT_EQ(group.run(OpGroupNonUniformFMin, {floats}, {exclusive}),
            reals({HUGE_VAL, 1.5, -2, -2}));
}

TEST(Subgroups, CarryAValueNeverWrittenOnlyToResultsThatDependOnIt) {
  Subgroup group({0, 1, 2});
  const Numbers values = group.by_lane({{1}, never_written, {2}});
  EXPECT_EQ(group.run(OpGroupNonUniformIAdd, {values}, {exclusive}),
            (Scalars{{0}, {1}, {1, 0, 7}}));
  EXPECT_EQ(group.run(OpGroupNonUniformIAdd, {values}, {clustered, 2}),
            (Scalars{{1, 0, 7}, {1, 0, 7}, {2}}));
  EXPECT_EQ(group.run(OpGroupNonUniformShuffle, {values, group.by_lane(exactly({1, 0, 0}))}),
            (Scalars{never_written, {1}, {1}}));

  const Numbers votes = group.by_lane({{1}, never_written, {1}}, boolean);
  EXPECT_THAT(group.run(OpGroupNonUniformAny, {votes}), Each(Scalar{1}));
  EXPECT_THAT(group.run(OpGroupNonUniformAll, {votes}), Each(never_written));
}

}  // namespace
}  // namespace litmus::script
