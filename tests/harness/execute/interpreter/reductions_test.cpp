// The reduced search against the plain one, on seeded random programs.
#include <gmock/gmock.h>

#include <algorithm>
#include <functional>

#include "tests/harness/execute/interpreter/random_shaders.h"

namespace litmus::interpreter::rig {
namespace {

struct Coverage {
  unsigned dropped = 0;  // for running the plain search past its limit
  unsigned spins = 0;
  unsigned with_turns_skipped = 0;
  unsigned in_one_execution = 0;
  std::uint64_t largest = 0;  // in states of the reduced search
  std::uint64_t plain_states = 0;
  std::uint64_t reduced_states = 0;
};

// --gtest_random_seed gives other programs.
Coverage compare_searches(unsigned programs, const std::function<Shader(RandomShaders&)>& next) {
  RandomShaders shaders(GTEST_FLAG_GET(random_seed));
  Coverage coverage;
  for (; programs > 0 && !::testing::Test::HasFailure(); --programs) {
    const Shader shader = next(shaders);
    const Exploration reduced = shader.run();
    Exploration plain;
    try {
      plain = shader.run(Reductions::off);
    } catch (const Undecided& cut_off) {
      EXPECT_THAT(cut_off.what(), ::testing::HasSubstr("cut off"));
      ++coverage.dropped;
      continue;
    }
    const std::string listing = agx::disassemble(shader.launch().main);
    EXPECT_EQ(reduced.outcomes, plain.outcomes) << listing;
    EXPECT_EQ(reduced.fault.has_value(), plain.fault.has_value()) << listing;
    const Exploration keeping_spins = shader.run(Reductions::keeping_spins);
    EXPECT_EQ(keeping_spins.outcomes, plain.outcomes) << listing;
    EXPECT_EQ(keeping_spins.fault.has_value(), plain.fault.has_value()) << listing;
    coverage.with_turns_skipped += !plain.fault && reduced.states < keeping_spins.states;
    coverage.in_one_execution += reduced.states == 0;
    EXPECT_TRUE(!plain.fault || plain.fault->kind == Finding::Kind::hang) << plain.fault->what;
    coverage.spins += plain.fault.has_value();
    coverage.largest = std::max(coverage.largest, reduced.states);
    coverage.plain_states += plain.states;
    coverage.reduced_states += reduced.states;
  }
  ::testing::Test::RecordProperty("dropped", static_cast<int>(coverage.dropped));
  ::testing::Test::RecordProperty("largest", static_cast<int>(coverage.largest));
  EXPECT_LT(coverage.reduced_states * 20, coverage.plain_states);
  return coverage;
}

TEST(Reductions, AgreeWithThePlainSearchOnEveryKindOfAccessAndOnSpins) {
  const Coverage coverage = compare_searches(300, &RandomShaders::next);
  EXPECT_EQ(coverage.dropped, 0);
  EXPECT_GT(coverage.spins, 10);
  EXPECT_LT(coverage.spins, 150);
}

TEST(Reductions, AgreeWithThePlainSearchOnLocksAndFlags) {
  const Coverage coverage =
      compare_searches(200, [](RandomShaders& shaders) { return shaders.next_spinning(2); });
  EXPECT_EQ(coverage.dropped, 0);
  EXPECT_GT(coverage.spins, 20);
  EXPECT_GT(coverage.with_turns_skipped, 50);
}

TEST(Reductions, AgreeWithThePlainSearchBetweenExecutionBarriers) {
  const Coverage coverage =
      compare_searches(100, [](RandomShaders& shaders) { return shaders.next_in_phases(2, 2); });
  EXPECT_EQ(coverage.dropped, 0);
  EXPECT_GT(coverage.in_one_execution, 10);
}

TEST(Reductions, AgreeWithThePlainSearchOnAtomicsWhoseResultsAreUnused) {
  const Coverage coverage =
      compare_searches(150, [](RandomShaders& shaders) { return shaders.next_counting(2); });
  EXPECT_EQ(coverage.dropped, 0);
  EXPECT_GT(coverage.in_one_execution, 20);
}

TEST(Reductions, AgreeWithThePlainSearchOnThreadgroupsThatAreAlike) {
  const Coverage coverage =
      compare_searches(60, [](RandomShaders& shaders) { return shaders.next_symmetric(2); });
  EXPECT_EQ(coverage.dropped, 0);
  EXPECT_GT(coverage.spins, 5);
}

// The gate's largest tests have four threads and some 1,000 reduced states. The plain search can
// finish programs that have either, but none that has both.
TEST(Reductions, AgreeWithThePlainSearchOnAsManyThreadsAsTheGateHas) {
  const Coverage coverage = compare_searches(
      8, [](RandomShaders& shaders) { return shaders.next_contended({2, 2, 1, 1}); });
  EXPECT_LE(coverage.dropped, 2);
  EXPECT_GE(coverage.largest, 50);
}

TEST(Reductions, AgreeWithThePlainSearchOnAsManyStatesAsTheGateHas) {
  const Coverage coverage =
      compare_searches(5, [](RandomShaders& shaders) { return shaders.next_contended({7, 7}); });
  EXPECT_LE(coverage.dropped, 1);
  EXPECT_GE(coverage.largest, 1000);
}

}  // namespace
}  // namespace litmus::interpreter::rig
