// Whole suites on each target.
#include "tests/harness/cli/shell.h"

namespace litmus::testing {
namespace {

using results::Status;
using ::testing::HasSubstr;

// What AGX has no instruction for, or the interpreter no stage or memory.
const std::string left_to_devices =
    "atomics wider than 32|OpAtomicF|images other than|interpreter has|-bit "
    "(integers|floats)|Matrix";

class Suites : public Shell {
 protected:
  // The number that passed. Any other must be a skip whose reason matches `may_skip`.
  std::size_t passes(const std::string& file, const std::string& may_skip) const {
    std::size_t passed = 0;
    for (const results::TestResult& result : report(file).tests) {
      if (result.status == Status::pass) {
        ++passed;
      } else if (result.standing != results::Standing::known_failure) {
        EXPECT_EQ(result.status, Status::skip) << result.name << ": " << result.reason;
        EXPECT_THAT(result.reason, ::testing::ContainsRegex(may_skip)) << result.name;
      }
    }
    return passed;
  }
};

TEST_F(Suites, EveryGateTestPasses) {
  expect(0, "litmus run --suite gate --json r.json");
  EXPECT_GE(passes("r.json", left_to_devices), 20'000);
}

TEST_F(Suites, EveryVulkanGateTestPassesByWayOfGlsl) {
  expect(0, "litmus run --suite gate --via glsl --json r.json");
  EXPECT_GE(passes("r.json", "OpenCL|signed minimum|on a uint64_t|" + left_to_devices), 15'000);
}

TEST_F(Suites, TheGateKillsEveryMutantAndBlamesItsPass) {
  EXPECT_THAT(expect(0, "litmus mutants").out, HasSubstr("PASSED"));
}

// Debian moves on, so the list of known failures is held only against its own version.
TEST_F(Suites, MesaHasNoNewFailureInTheSmokeSuite) {
  const Finished run = sh(
      R"(litmus run --compiler mesa --json r.json --baseline "$SOURCE/docs/known-failures/mesa-26.1.6.txt")");
  if (run.status == 125) GTEST_SKIP() << run.err;
  EXPECT_GE(passes("r.json", "OpenCL|CL_DEVICE_ATOMIC|[Cc]hains|lacks shader.*(Int64|Float)|" +
                                 left_to_devices),
            150);
  if (report("r.json").heading.environment.driver_version.find("26.1.6") != std::string::npos) {
    EXPECT_EQ(run.status, 0) << run.out;
  }
}

// A message from the validation layer is that test's error, which the list does not excuse. The
// list is needed since this driver deletes a spin of the suite, and a run sees that only by chance.
TEST_F(Suites, LavapipeRunsTheSmokeSuiteCleanlyUnderTheValidationLayer) {
  const Finished run =
      sh("VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation litmus run --device lavapipe --time 0.02 "
         R"(--json r.json --baseline "$SOURCE/docs/known-failures/lavapipe-22.3.6.txt")");
  if (run.status == 125) GTEST_SKIP() << run.err;
  EXPECT_EQ(run.status, 0) << run.out;
  const auto tests = report("r.json").tests;
  EXPECT_EQ(std::ranges::count(tests, Status::error, &results::TestResult::status), 0);
  EXPECT_GE(std::ranges::count(tests, Status::pass, &results::TestResult::status), 150);
}

}  // namespace
}  // namespace litmus::testing
