// Tests whose jumps cross control barriers and depend on memory, from the text to the verdict.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "generators/shader/runnable/steering.h"
#include "harness/compile/bundled/bundled_compiler.h"
#include "harness/execute/interpreter_executor.h"
#include "harness/pipeline.h"
#include "litmus/variables.h"
#include "tests/generators/shader/support/texts.h"

namespace litmus::harness {
namespace {

using testing::test_of;
using testing::ThreadText;

results::TestResult run_interpreted(const litmus::Test& test) {
  return run_test({.compiler = std::make_unique<BundledCompiler>(),
                   .executor = std::make_unique<InterpreterExecutor>()},
                  {test});
}

// In each block one thread passes on a flag that another workgroup may have set, and all branch on
// it, backwards at most once. r1 records the way. With `is_broken`, one thread's test is inverted.
litmus::Test random_steered(std::mt19937& random, bool is_broken) {
  const auto below = [&](unsigned bound) { return static_cast<unsigned>(random() % bound); };
  const unsigned blocks = 2 + below(2);
  std::vector<ThreadText> threads{{"sg 0, wg 0"}, {below(2) == 0 ? "sg 1, wg 0" : "sg 0, wg 0"}};
  for (unsigned block = 0; block < blocks; ++block) {
    const unsigned writer = below(2);
    const unsigned target = block == 0 ? 2 : below(blocks + 1);
    const unsigned expected = below(2);
    const char* classes = below(4) == 0 ? "semsc0" : "semsc1";
    const bool loads_last = below(2) == 0;
    for (unsigned t = 0; t < threads.size(); ++t) {
      std::string& code = threads[t].code;
      code += fmt::format("LC{}:; mul r1, r1, 4; add r1, r1, {};", block, block + 1);
      if (t == writer) code += "ld.atom.dv.sc0 r0, x; st.atom.wg.sc1 y, r0;";
      code += fmt::format("cbar.acq_rel.wg.semsc0.semsc1 {}; ld.atom.wg.sc1 r0, y;", 3 * block);
      code += fmt::format("cbar.acq_rel.wg.semsc0.semsc1 {};", 3 * block + 1);
      if (loads_last) code += fmt::format("cbar.acq_rel.wg.{} {};", classes, 3 * block + 2);
      if (target <= block) code += fmt::format("add r2, r2, 1; bgt r2, 1, LC{};", block + 1);
      const bool is_inverted = is_broken && block == 0 && t == 1;
      code += fmt::format("{} r0, {}, LC{};", is_inverted ? "bne" : "beq", expected, target);
    }
  }
  for (ThreadText& thread : threads) thread.code += fmt::format("LC{}:", blocks);
  threads.push_back({"sg 0, wg 1", "st.atom.dv.sc0 x, 1"});
  return test_of(threads, "forall (P0:r1 == P1:r1)");
}

TEST(Steering, ReachesEveryWayThatTheModelAllowsAndNoOther) {
  std::mt19937 random(GTEST_FLAG_GET(random_seed));
  for (unsigned i = 0; i < 6; ++i) {
    const litmus::Test test = random_steered(random, false);
    const litmus::Test runnable = generators::make_runnable(test).value().test;
    ASSERT_TRUE(generators::has_steering(runnable));
    const results::TestResult result = run_interpreted(test);
    ASSERT_EQ(result.status, results::Status::pass) << result.reason << testing::code_of(test, 0);
    EXPECT_GT(result.allowed.size(), 1);
    EXPECT_EQ(result.observed->size(), result.allowed.size()) << testing::code_of(test, 0);

    const Analysis analysis = analyse(runnable, observed_variables(test));
    EXPECT_EQ(analysis.allowed, result.allowed);
    EXPECT_FALSE(analysis.race || analysis.hang);
  }
}

TEST(Steering, KeepsCountedLoopsAndConstantBranchesAndTheirResults) {
  const std::string turn =
      "rmw.atom.wg.sc0.add r2, x, 1; cbar.acq_rel.wg.semsc0 0; ld.atom.wg.sc0 r2, x; "
      "mul r1, r1, 8; add r1, r1, r2; cbar.acq_rel.wg.semsc0 1;";
  for (const std::string& code : {
           "LC0:;" + turn + "add r0, r0, 1; blt r0, 2, LC0",
           "LC0:;" + turn + "add r0, r0, 1; beq r0, 2, LC1; goto LC0; LC1:",
           "add r0, 2, 0; LC0:; beq r0, 0, LC1;" + turn + "sub r0, r0, 1; goto LC0; LC1:",
           "LC0:; beq r0, 1, LC1;" + turn + "LC1:; add r0, r0, 1; blt r0, 3, LC0",
           "LC0:; add r3, 0, 0; LC1:;" + turn +
               "add r3, r3, 1; ble r3, r0, LC1; add r0, r0, 1; blt r0, 2, LC0",
           "bne r0, 0, LC0;" + turn + "LC0:",
           "beq r0, 0, LC0;" + turn + "LC0:",
       }) {
    for (const char* beside : {"sg 0, wg 0", "sg 1, wg 0"}) {
      const litmus::Test test =
          test_of({{"sg 0, wg 0", code}, {beside, code}}, "forall (P0:r1 == P1:r1)");
      const litmus::Test runnable = generators::make_runnable(test).value().test;
      EXPECT_TRUE(generators::has_steering(runnable)) << code;
      EXPECT_EQ(runnable.locations.size(), test.locations.size()) << code;
      const results::TestResult result = run_interpreted(test);
      EXPECT_EQ(result.status, results::Status::pass) << result.reason << code;
      EXPECT_EQ(result.allowed.size(), 1) << code;
    }
  }
}

TEST(Steering, IsRefusedWhereTheThreadsCanDisagree) {
  std::mt19937 random(GTEST_FLAG_GET(random_seed));
  for (unsigned i = 0; i < 4; ++i) {
    const results::TestResult result = run_interpreted(random_steered(random, true));
    EXPECT_EQ(result.status, results::Status::skip);
    EXPECT_THAT(result.reason, ::testing::HasSubstr("only part of the workgroup may reach"));
  }
}

}  // namespace
}  // namespace litmus::harness
