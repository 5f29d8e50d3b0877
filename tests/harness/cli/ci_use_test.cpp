#include "tests/harness/cli/shell.h"
#include "tests/results/samples.h"

namespace litmus::testing {
namespace {

using results::hostile_name;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

using CiUse = Shell;

TEST_F(CiUse, TheReportDoesNotDependOnJobs) {
  expect(0,
         "litmus run --jobs 1 --json a.json && litmus run --jobs 5 --json b.json && cmp a.json "
         "b.json");
}

TEST_F(CiUse, ThreeShardsMergedEqualOneRun) {
  expect(0, R"(set -e; litmus run --json one.json
               for k in 1 2 3; do litmus run --shard $k/3 --json $k.json; done
               litmus merge 3.json 1.json 2.json --json merged.json; cmp one.json merged.json)");
  EXPECT_THAT(expect(2, "litmus merge 1.json 3.json").err, HasSubstr("2/3 is missing"));
  expect(2, "litmus run --shard 2/3 --filter 'mp*' --json 2.json; litmus merge [123].json");
}

TEST_F(CiUse, TheDocumentedParallelLineWorks) {
  expect(
      0,
      R"(set -e; grep -A1 '^parallel ' "$SOURCE/docs/ci.md" | sed 's/--suite gate/--suite smoke/' | bash -e
               litmus run --json one.json; cmp one.json report.json)");
}

TEST_F(CiUse, ResumeKeepsNoResultOfAToolThatMayHaveChanged) {
  write("t/a.litmus", message_passing("a"));
  write("t/b.litmus", message_passing("b"));
  write("tool.sh", R"(sh inner.sh "$@")");
  write("inner.sh",
        R"sh(echo >>calls; [ "$(wc -l <calls)" != 2 ] || kill -KILL "$(cat pid)"; cp "$1" "$2")sh");
  write("r.json", "the last good report");
  const std::string run = "litmus run t --jobs 1 --through 'sh tool.sh {in} {out}' --json r.json";
  expect(137, run + " & echo $! >pid; wait $!");
  EXPECT_EQ(read("r.json"), "the last good report");

  write("inner.sh", R"("$SOURCE/tests/harness/relax-everything.sh" "$@")");
  EXPECT_THAT(expect(1, run + " --resume").out, HasSubstr("FAILED: 2 of 2"));
}

// /dev/full stops the run only once every result is known.
TEST_F(CiUse, ResumeKeepsVerdictsAndTriesErrorsAgain) {
  write("mp.litmus", message_passing());
  write("bad.litmus", "not a test");
  expect(3, "litmus run . --journal j --json /dev/full");
  EXPECT_THAT(expect(2, "litmus run . --journal j --resume").out, HasSubstr("\n1 result came"));
}

TEST_F(CiUse, ResumeRefusesOtherOptionsOrSkips) {
  write("skips.txt", "^mp\n");
  expect(3, "ulimit -f 20; litmus run --json r.json");
  expect(2, "litmus run --json r.json --resume --seed 1");
  expect(2, "litmus run --json r.json --resume --skips skips.txt");
  expect(0, "litmus run --json r.json --resume && test ! -e r.json.journal");
}

TEST_F(CiUse, MesasVariablesAreRecordedReplayedAndNeverMixed) {
  write("mp.litmus", message_passing());
  const std::string run = " litmus run . --compiler mesa";
  const std::string debug =
      "MESA_LOG_LEVEL=error MESA_CI_TOKEN=x LP_PERF=x AGX_MESA_DEBUG=nopreamble";
  const Finished first = sh(debug + run + relaxed + "--shard 1/2 --json 1.json");
  if (first.status == 125) GTEST_SKIP() << first.err;
  EXPECT_THAT(report("1.json").heading.environment.variables,
              ::testing::ElementsAre(::testing::Pair("AGX_MESA_DEBUG", "nopreamble")));
  EXPECT_THAT(first.out, HasSubstr("replay:   AGX_MESA_DEBUG=nopreamble litmus explain "));
  sh(run + relaxed + "--shard 2/2 --json 2.json");
  EXPECT_THAT(expect(2, "litmus merge 1.json 2.json").err, HasSubstr("Mesa's variables"));

  expect(3, debug + run + " --journal j --json /dev/full");
  expect(2, run + " --journal j --resume");
  expect(0, debug + run + " --journal j --resume");
  EXPECT_THAT(expect(0, debug + " litmus run . --json -").out, Not(HasSubstr("AGX_MESA_DEBUG")));
}

TEST_F(CiUse, AFullDiskLosesNothing) {
  write("r.json", "the last good report");
  EXPECT_THAT(expect(3, "ulimit -f 100; litmus run --json r.json").err, HasSubstr("--resume"));
  EXPECT_EQ(read("r.json"), "the last good report");
  EXPECT_THAT(expect(0, "litmus run --json r.json --resume").out,
              Not(HasSubstr("\n0 results came")));
  expect(0, "litmus run --json whole.json && cmp r.json whole.json");
}

TEST_F(CiUse, ABaselineExcusesItsFailuresAndNoOthers) {
  write("mp.litmus", message_passing());
  write("other.litmus", message_passing("other"));
  write("fails.txt", "# known\nmp,Fail\n");
  write("skips.txt", "^oth\n");
  expect(0, "litmus run mp.litmus --baseline fails.txt" + relaxed);
  expect(1, "litmus run . --baseline fails.txt" + relaxed);
  expect(0, "litmus run . --baseline fails.txt --skips skips.txt --csv r.csv" + relaxed);
  EXPECT_THAT(read("r.csv"), AllOf(StartsWith("mp,ExpectedFail,"), HasSubstr("\nother,Skip,")));
  EXPECT_THAT(expect(1, "litmus run mp.litmus --baseline fails.txt").out,
              HasSubstr("unexpected pass"));
}

// GLSL cannot say OpenCL's tests, which stands in for a driver that has lost a feature.
TEST_F(CiUse, TheDocumentedGateFailsWhenPassesBecomeSkips) {
  expect(0, R"(touch skips.txt flakes.txt; grep -m3 -A1 '^litmus run ' "$SOURCE/docs/ci.md" |
               sed 's/--suite gate --compiler mesa:_build//' >recipe
               sed -n 1,2p recipe | bash && sed -n 4,5p recipe >gate && bash gate)");
  EXPECT_THAT(expect(1, "sed 's/litmus run/& --via glsl/' gate | bash").out,
              AllOf(HasSubstr("No longer judged: "),
                    HasSubstr("  an OpenCL kernel has no GLSL form\n"), HasSubstr("FAILED")));
  expect(0,
         "xmllint --xpath '//testsuite[@failures > 0 and @failures = count(.//failure)]/@name' "
         "junit.xml");
}

TEST_F(CiUse, AListedFailureThatIsNoLongerJudgedFailsTheRun) {
  write("mp.litmus", message_passing());
  write("race.litmus", data_race);
  write("skips.txt", "race\n");
  expect(1, "litmus run . --baseline <(echo race,Fail) --csv r.csv");
  EXPECT_THAT(read("r.csv"), HasSubstr("race,UnexpectedImprovement(Warn),"));
  expect(0, "litmus run . --skips skips.txt");
  expect(1, "litmus run . --baseline <(echo race,Fail) --skips skips.txt --json r.json");
  EXPECT_EQ(report("r.json").heading.environment.skips, std::vector<std::string>{"race"});
  expect(1, "litmus run . --baseline <(echo race,Pass) --skips skips.txt");
}

TEST_F(CiUse, AFlakeFailsNoRun) {
  write("mp.litmus", message_passing());
  expect(0, "litmus run . --flakes <(echo '^m') --csv r.csv" + relaxed);
  EXPECT_THAT(read("r.csv"), StartsWith("mp,KnownFlake,"));
  expect(1, "litmus run . --flakes <(echo '^p')" + relaxed);
}

TEST_F(CiUse, ABaselineLineThatNamesNoTestIsReportedInAWholeRun) {
  expect(0,
         "litmus run --csv run.csv && (echo gone,Fail; grep ,Pass, run.csv; "
         "litmus gen --list --suite gate --filter 'mp.*' | sed 's/$/,Pass/') | cut -d, -f1,2 | awk "
         "'!seen[$0]++' >list");
  const auto reported = HasSubstr("no test of this run in 1 line. The first: list:1: gone\n");
  EXPECT_THAT(expect(0, "litmus run --baseline list").out, reported);
  EXPECT_THAT(expect(0, "litmus run --baseline list --filter 'mp*'").out, Not(HasSubstr("gone")));
  expect(0, "for k in 1 2; do litmus run --baseline list --shard $k/2 --json $k.json; done");
  EXPECT_THAT(expect(0, "litmus merge 1.json 2.json").out, reported);
}

TEST_F(CiUse, DiffExitsOneOnARegressionOnly) {
  write("mp.litmus", message_passing());
  expect(1, "litmus run . --json good.json; litmus run . --json bad.json" + relaxed);
  EXPECT_THAT(expect(1, "litmus diff good.json bad.json").out,
              AllOf(HasSubstr("Compiled differently: 1 of 1"),
                    StartsWith("The targets differ in: --through\n")));
  EXPECT_THAT(
      expect(3, "litmus run . --filter no --json no.json >&2; litmus diff no.json no.json").out,
      HasSubstr("NOTHING COMPARED"));
  EXPECT_THAT(expect(0, "litmus diff bad.json good.json").out, HasSubstr("Fixed: 1 test"));
  EXPECT_THAT(expect(0, "litmus diff good.json good.json").out, HasSubstr("not exercised"));
}

TEST_F(CiUse, AHostileNameIsJustTextInEveryReport) {
  write("t.litmus", message_passing(hostile_name));
  expect(1, "litmus run . --json r.json --junit r.xml --csv r.csv --html r.html" + relaxed);
  EXPECT_EQ(report("r.json").tests.at(0).name, hostile_name);
  EXPECT_THAT(expect(0, "xmllint --xpath 'string(//testcase/@name)' r.xml").out,
              StartsWith(hostile_name));
  EXPECT_THAT(read("r.csv"), StartsWith('"' + std::string(hostile_name) + "\",Fail,"));
  expect(0, "litmus run . --baseline r.csv" + relaxed);
  expect(0, "litmus report r.json --html again.html && cmp r.html again.html");
}

TEST_F(CiUse, ThePackageRunsAwayFromTheCheckout) {
  expect(
      0,
      R"(set -e; cpack --config "$BUILD/CPackConfig.cmake" -B . && dpkg-deb --extract litmus*.deb root
               cd / && "$OLDPWD/root/usr/bin/litmus" run && cd -
               gzip -dc root/usr/share/man/man1/litmus.1.gz | grep -q 'SS shrink'
               . root/usr/share/bash-completion/completions/litmus
               COMP_WORDS=(litmus run --suite g) COMP_CWORD=3; _litmus; test "${COMPREPLY[*]}" = gate
               COMP_WORDS=(litmus run --bas) COMP_CWORD=2; _litmus; test "${COMPREPLY[*]}" = --baseline)");
}

}  // namespace
}  // namespace litmus::testing
