// --budget, the estimate and the worth of a pass, as a user meets them.
#include <algorithm>
#include <map>

#include "tests/harness/cli/shell.h"

namespace litmus::testing {
namespace {

using results::Status;
using results::TestResult;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using DeviceTime = Shell;

const std::string few_tests =
    " --device 0 --filter 'barrier_publish.place_same_wg*' --filter 'corr.*' "
    "--filter 'mp.place_same_wg.*sync_relaxed*' --filter "
    "'mp.place_same_wg.*sync_atomic.payload_buffer*' ";

TEST_F(DeviceTime, EveryReportTellsTheKindsOfPassApart) {
  const Finished run = expect(0, "litmus run --json r.json --csv r.csv" + few_tests);
  EXPECT_THAT(run.out.substr(0, run.out.find('\n')), ContainsRegex("should take .* minute"));
  for (const char* words : {"with confidence", "whose twin showed nothing", "with no twin"})
    EXPECT_THAT(run.out, HasSubstr(words));
  for (const std::string worth : results::worth_names) {
    EXPECT_THAT(read("r.csv"), ContainsRegex(",Pass,[0-9.]+," + worth + "\n"));
    EXPECT_THAT(read("r.json"), HasSubstr(R"("worth":")" + worth));
  }
  expect(0, "litmus run --baseline r.csv" + few_tests);
  EXPECT_THAT(expect(0, "litmus report r.json --csv -").out, HasSubstr(",twin_silent\n"));
}

TEST_F(DeviceTime, ATwinKeepsOneCountWhenARunIsResumed) {
  // A report that cannot be written at the end leaves the journal, which is then cut to its first
  // two results: a twin, and the test that ran it.
  const std::string run =
      "litmus run --device 0 --jobs 1 --time 0.01 --journal j --filter 'barrier_publish.*same_wg*'";
  sh(run + " --json /dev/full");
  expect(0, "head -n 3 j > cut && mv cut j");
  EXPECT_THAT(expect(0, run + " --resume --json r.json").out, HasSubstr("2 results came"));
  std::map<std::string, std::uint64_t> counts;
  const results::Report resumed = report("r.json");
  for (const TestResult& each : resumed.tests) {
    if (!each.twin) continue;
    EXPECT_EQ(counts.try_emplace(each.twin->name, each.twin->sightings).first->second,
              each.twin->sightings);
    const auto row = std::ranges::find(resumed.tests, each.twin->name, &TestResult::name);
    ASSERT_NE(row, resumed.tests.end());
    EXPECT_THAT(*row->observed,
                Contains(::testing::Field(&results::Sighting::count, each.twin->sightings)));
  }
  EXPECT_FALSE(counts.empty());
}

TEST_F(DeviceTime, ABudgetSkipsWhatItHasNoTimeForAndSaysSo) {
  expect(0, "litmus run --json whole.json --csv whole.csv");
  // Each test takes at least the tool's 0.05 s, so at most 21 can begin.
  const Finished cut =
      expect(0,
             "litmus run --budget 1s --jobs 1 --baseline whole.csv --json cut.json --through "
             "'sleep 0.05; cp {in} {out}'");
  EXPECT_THAT(cut.out, HasSubstr("tests that --budget had time for"));
  const results::Report whole = report("whole.json");
  const results::Report sample = report("cut.json");
  EXPECT_TRUE(
      std::ranges::equal(whole.tests, sample.tests, {}, &TestResult::name, &TestResult::name));
  for (const TestResult& each : sample.tests) {
    if (is_out_of_budget(each)) {
      EXPECT_EQ(each.status, Status::skip);
    }
  }
  EXPECT_GE(std::ranges::count_if(sample.tests, results::is_out_of_budget), 500);
  expect(0, "litmus diff whole.json cut.json");
}

TEST_F(DeviceTime, ABudgetThatLastsChangesNothingAndOneThatRunsNothingIsNoPass) {
  expect(0, "litmus run --json whole.json && litmus run --budget 10m --json fitted.json");
  EXPECT_EQ(read("whole.json"), read("fitted.json"));
  expect(3, "litmus run --budget 0.000001");
  for (const std::string bad : {"0", "-5m", "10x", "nan", "1e9h"})
    expect(2, "litmus run --budget " + bad);
}

TEST_F(DeviceTime, ABudgetThatEndsAResumedRunKeepsItsJournal) {
  const std::string run = "litmus run --filter 'mp.*' --jobs 1 --journal j ";
  expect(0, run + "--json whole.json");
  sh(run + "--json /dev/full");
  expect(0, "head -n 11 j > cut && mv cut j");
  EXPECT_THAT(expect(0, run + "--resume --budget 0.000001").out, HasSubstr("journal is kept"));
  EXPECT_THAT(expect(0, run + "--resume --budget 10m --json r.json").out,
              HasSubstr("10 results came"));
  EXPECT_EQ(read("r.json"), read("whole.json"));
  expect(1, "test -e j");
  expect(3, run + "--budget 0.000001");
  expect(1, "test -e j");
}

TEST_F(DeviceTime, TheEstimateDispatchesNothingThatIsSkipped) {
  write("skips", ".*\n");
  expect(3, "litmus run --device 0 --skips skips --through 'touch called; cp {in} {out}'");
  expect(1, "test -e called");
}

TEST_F(DeviceTime, AShortBudgetIsNotSpentOnTheEstimate) {
  const std::string out =
      expect(3, "litmus run --device 0 --budget 0.000001 --through 'touch called; cp {in} {out}'")
          .out;
  EXPECT_THAT(out, HasSubstr("should take less than 1 minute"));
  expect(1, "test -e called");
}

TEST_F(DeviceTime, ATwinThatRanWithinABudgetHasItsRow) {
  expect(0, "litmus run --device agx:simulated --filter 'mp.*cross_wg*' --budget 2s --json r.json");
  const results::Report sample = report("r.json");
  for (const TestResult& each : sample.tests) {
    if (!each.twin) continue;
    const auto row = std::ranges::find(sample.tests, each.twin->name, &TestResult::name);
    ASSERT_NE(row, sample.tests.end());
    EXPECT_EQ(row->status, Status::pass);
  }
}

TEST_F(DeviceTime, ATextThatMatchesTwoDriversNamesTheOther) {
  const std::string run = "litmus run --filter none --device ";
  EXPECT_THAT(sh(run + "lavapipe").err, ContainsRegex("Taking device 0.*\n.*give --device 1"));
  EXPECT_THAT(sh(run + "1").err, Not(HasSubstr("Taking")));
}

}  // namespace
}  // namespace litmus::testing
