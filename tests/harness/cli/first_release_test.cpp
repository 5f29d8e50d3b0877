// The reports, results.csv and profile.json in release-0.1.0/ were written by that release, and
// must never be written again; only the driver's folder in mesa.json was renamed. names.txt holds
// the `cksum` of what its `gen` printed, for names that between them have every segment.
#include <nlohmann/json.hpp>

#include "tests/harness/cli/shell.h"

namespace litmus::testing {
namespace {

using nlohmann::json;
using results::Standing;
using ::testing::AllOf;
using ::testing::HasSubstr;

class FirstRelease : public Shell {
 protected:
  void SetUp() override { expect(0, "cp -r \"$SOURCE\"/tests/harness/cli/release-0.1.0/. ."); }

  // Later releases may add keys, and nothing else.
  void expect_whole(const std::string& old_file, const std::string& new_file) const {
    const json old_report = json::parse(read(old_file));
    for (const json& change : json::diff(old_report, json::parse(read(new_file)))) {
      const json::json_pointer where(change.at("path"));
      EXPECT_TRUE(change.at("op") == "add" && old_report.at(where.parent_pointer()).is_object())
          << old_file << ": " << change;
    }
  }

  const std::string tests_ =
      " tests mp.place_cross_wg.scope_dv.sync_fence.payload_buffer.flag_buffer.mask_buffer."
      "avail_atomic";
};

TEST_F(FirstRelease, EveryFieldOfAReportSurvives) {
  for (const std::string name :
       {"passing", "failing", "check", "device", "through", "mesa", "shard-1", "shard-2"}) {
    expect(0, "litmus report -v " + name + ".json --json new.json --junit new.xml --csv new.csv");
    expect_whole(name + ".json", "new.json");
    expect(0, "xmllint --noout new.xml");
  }
}

TEST_F(FirstRelease, AFailureKeepsItsEvidenceInTheLogAndMakesAPage) {
  EXPECT_THAT(expect(0, "litmus report -v failing.json --html a.html && test -s a.html").out,
              AllOf(HasSubstr("*>1:r0=1; 1:r1=0;"), HasSubstr("d from-reads a"),
                    HasSubstr("How the machine got there"), HasSubstr("Blamed: "),
                    HasSubstr("FAILED: 2 of 6 tests.")));
  expect(0, "litmus report device.json --html b.html && test -s b.html");
}

TEST_F(FirstRelease, ShardsMergeIntoTheReportOfTheWholeRun) {
  expect(2, "litmus merge shard-2.json shard-1.json --json new.json");  // one file is unreadable
  expect_whole("failing.json", "new.json");
}

TEST_F(FirstRelease, AReportIsComparedWithOneOfToday) {
  expect(0, "litmus run --json good.json" + tests_);
  expect(1, "litmus run --json bad.json --mutant release_dropped" + tests_);
  expect(0, "litmus diff passing.json good.json && litmus diff good.json passing.json");
  EXPECT_THAT(expect(1, "litmus diff passing.json bad.json").out, HasSubstr("tests/mp.litmus"));
  expect(1, "litmus diff passing.json failing.json");
  expect(0, "litmus diff device.json device.json");
}

TEST_F(FirstRelease, ABaselineAndACsvReportStillExcuseTheirFailures) {
  const std::string run = "litmus run --mutant release_dropped --json r.json" + tests_;
  expect(0, run + " --baseline results.csv");
  EXPECT_EQ(report("r.json").tests.at(3).standing, Standing::known_failure);
  EXPECT_TRUE(report("r.json").heading.unmatched_baseline.empty());

  expect(1, run + " --baseline fails.txt --skips skips.txt");
  const results::Report then = report("failing.json");
  const results::Report now = report("r.json");
  for (const results::TestResult& result : now.tests) {
    const auto old = std::ranges::find(then.tests, result.name, &results::TestResult::name);
    ASSERT_NE(old, then.tests.end());
    EXPECT_EQ(result.status, old->status) << result.name;
    EXPECT_EQ(result.standing, old->standing) << result.name;
    EXPECT_EQ(result.allowed, old->allowed) << result.name;
  }
}

TEST_F(FirstRelease, EverySettingOfAProfileReachesTheRun) {
  expect(0,
         "litmus run tests/mp.litmus --device lavapipe --time 0.01 --profile profile.json "
         "--json r.json");
  const std::string stress = ' ' + report("r.json").heading.environment.stress + ',';
  const json profile = json::parse(read("profile.json"));
  for (const auto& [name, value] : profile.at("stress").items())
    EXPECT_THAT(stress, HasSubstr(' ' + name + ' ' + value.dump() + ','));
}

TEST_F(FirstRelease, ANameStillMeansTheSameProgram) {
  const std::string sums = R"(litmus gen --out t $(cut -d' ' -f1 names.txt) && cd t &&
      cksum $(sed 's/ .*/.litmus/' ../names.txt) | sed -E 's/(.*) .* (.*)\.litmus/\2 \1/')";
  EXPECT_EQ(expect(0, sums).out, read("names.txt"));
}

}  // namespace
}  // namespace litmus::testing
