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

// The tool kills the run when called for the 150th time.
TEST_F(CiUse, ARunKilledHalfWayAndResumedEqualsOneRun) {
  write(
      "tool.sh",
      R"sh(echo >>calls; [ "$(wc -l <calls)" != 150 ] || kill -KILL "$(cat pid)"; cp "$1" "$2")sh");
  write("r.json", "the last good report");
  const std::string run = "litmus run --jobs 1 --through 'sh tool.sh {in} {out}' --json ";
  expect(137, run + "r.json & echo $! >pid; wait $!");
  EXPECT_EQ(read("r.json"), "the last good report");

  expect(2, run + "r.json --resume --seed 1");
  expect(0, run + "r.json --resume");
  const std::size_t with_resuming = read("calls").size();
  expect(0, run + "whole.json && cmp r.json whole.json && test ! -e r.json.journal");
  const std::size_t in_one_run = read("calls").size() - with_resuming;
  EXPECT_LE(with_resuming, in_one_run + 24) << "only the test in hand may be run again";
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

TEST_F(CiUse, DiffExitsOneOnARegressionOnly) {
  write("mp.litmus", message_passing());
  expect(1, "litmus run . --json good.json; litmus run . --json bad.json" + relaxed);
  EXPECT_THAT(expect(1, "litmus diff good.json bad.json").out,
              HasSubstr("Compiled differently: 1 of 1"));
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

  if (sh("command -v chromium").status != 0) GTEST_SKIP() << "no chromium to open the page in";
  const std::string page =
      expect(0, R"(timeout 120 chromium --headless --disable-gpu --disable-quic --no-first-run \
      --disable-background-networking --disable-component-update --disable-sync --user-data-dir=profile \
      $([ "$EUID" = 0 ] && echo --no-sandbox) --dump-dom "file://$PWD/r.html")")
          .out;
  EXPECT_THAT(page,
              AllOf(HasSubstr(R"(class="name">&lt;script&gt;alert(1)&lt;/script&gt;,=1+1</span>)"),
                    Not(HasSubstr("<script>alert")), HasSubstr(R"(<g class="edge cycle">)"),
                    HasSubstr(">1 / 1</button>"), HasSubstr(R"(<tr class="forbidden">)")));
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
