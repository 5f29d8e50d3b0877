#include "harness/script/lower/lower_script.h"
#include "harness/script/read/read_script.h"
#include "litmus/operational/explore.h"
#include "tests/harness/script/arithmetic/calculator.h"
#include "tests/support/files.h"

namespace litmus::script {
namespace {

// Running this shader on a device would prove nothing if its results could be anything.
TEST(Operations, AreBoundedTightlyEnoughToJudgeADevice) {
  const auto path =
      litmus::testing::source_root() / "tests/harness/script/arithmetic/operations.comp";
  const auto outcomes = operational::explore(lower_script(read_script(path, {})).value().workload);
  int results = 0;
  int loose = 0;
  for (const operational::Contents& buffer : outcomes.endings.at(0)) {
    for (const auto extent : buffer.written()) {
      const Scalar result = buffer.values(extent).at(0);
      ++results;
      loose += result.error > 0.01 * (1 + std::abs(value_of(result)));
    }
  }
  EXPECT_EQ(results, 64 * 4 * (20 + 14));
  EXPECT_LE(loose, results / 1000);
}

}  // namespace
}  // namespace litmus::script
