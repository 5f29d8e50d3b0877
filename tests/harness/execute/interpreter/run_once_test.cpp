// Random executions against the search, on seeded random programs.
#include "harness/execute/interpreter/run_once.h"

#include <gmock/gmock.h>

#include <cstring>
#include <functional>
#include <set>

#include "tests/harness/execute/interpreter/random_shaders.h"

namespace litmus::interpreter::rig {
namespace {

Outcome outcome_of(agx::Launch launch, std::span<const agx::Address> watched, std::uint64_t seed) {
  const std::optional<Finding> fault = run_once(launch, {seed});
  EXPECT_FALSE(fault) << fault->what;
  const agx::Region& buffer = launch.memory.front();
  Outcome outcome(watched.size());
  for (std::size_t i = 0; i < watched.size(); ++i)
    std::memcpy(&outcome[i], &buffer.bytes.at(watched[i] - buffer.base), 4);
  return outcome;
}

// The share of the search's outcomes that were drawn.
double compare(unsigned programs, const std::function<Shader(RandomShaders&)>& next) {
  RandomShaders shaders(GTEST_FLAG_GET(random_seed));
  double drawn_in_all = 0;
  double reachable_in_all = 0;
  for (; programs > 0 && !::testing::Test::HasFailure(); --programs) {
    const Shader shader = next(shaders);
    const Exploration all = shader.run();
    if (all.fault) continue;
    const agx::Launch launch = shader.launch();
    std::set<Outcome> drawn;
    for (unsigned seed = 0; seed < 60; ++seed)
      drawn.insert(outcome_of(launch, shader.watched(), seed));
    EXPECT_TRUE(std::ranges::includes(all.outcomes, drawn)) << agx::disassemble(launch.main);
    drawn_in_all += static_cast<double>(drawn.size());
    reachable_in_all += static_cast<double>(all.outcomes.size());
  }
  return drawn_in_all / reachable_in_all;
}

TEST(RunOnce, DrawsOnlyWhatTheSearchReachesAndMostOfThat) {
  EXPECT_GT(compare(120, &RandomShaders::next), 0.6);
  EXPECT_GT(compare(30, [](RandomShaders& each) { return each.next_spinning(2); }), 0.6);
  EXPECT_GT(compare(30, [](RandomShaders& each) { return each.next_in_phases(2, 2); }), 0.6);
  EXPECT_GT(compare(20, [](RandomShaders& each) { return each.next_counting(3); }), 0.6);
  EXPECT_GT(compare(20, [](RandomShaders& each) { return each.next_contended({3, 3}); }), 0.4);
}

TEST(RunOnce, ASeedRepeatsItsExecution) {
  const Shader shader = RandomShaders(1).next_contended({7, 7});
  for (unsigned seed = 0; seed < 10; ++seed) {
    EXPECT_EQ(outcome_of(shader.launch(), shader.watched(), seed),
              outcome_of(shader.launch(), shader.watched(), seed));
  }
}

TEST(RunOnce, ReportsBrokenCode) {
  const auto kind_of = [](const Shader& shader) {
    agx::Launch launch = shader.launch();
    return run_once(launch, {}).value().kind;
  };
  EXPECT_EQ(kind_of(Shader().thread({}, issue_load(r0, x) + add(r0, agx::immediate(1)))),
            Finding::Kind::missing_wait);
  EXPECT_EQ(kind_of(Shader()
                        .thread({.group = 1}, store(x, 1))
                        .everyone(only_in({.group = 1}, execution_barrier()))),
            Finding::Kind::divergent_barrier);
}

}  // namespace
}  // namespace litmus::interpreter::rig
