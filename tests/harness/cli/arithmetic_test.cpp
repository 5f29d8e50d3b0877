// The model's arithmetic against a device's.
#include "tests/harness/cli/shell.h"

namespace litmus::testing {
namespace {

using Arithmetic = Shell;

TEST_F(Arithmetic, LavapipeStaysWithinEveryBound) {
  const Finished run =
      sh("litmus run $SOURCE/tests/harness/script/arithmetic/operations.comp --device lavapipe "
         "--time 0.01 --json r.json");
  if (run.status == 125) GTEST_SKIP() << run.err;
  EXPECT_EQ(report("r.json").tests.at(0).status, results::Status::pass) << run.out;
}

}  // namespace
}  // namespace litmus::testing
