// What a new user gets wrong, and the help that they are sent to.
#include <fmt/core.h>

#include <sstream>

#include "tests/harness/cli/shell.h"

namespace litmus::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::StartsWith;

using Mistakes = Shell;

std::vector<std::string> lines_of(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

TEST_F(Mistakes, EachIsAnsweredWithWhatWasMeant) {
  write("mp.litmus", message_passing());
  write("scan.glsl", "#version 450\n");
  for (const auto& [arguments, advice] : std::vector<std::array<std::string, 2>>{
           {"rnu", "Did you mean `litmus run`?"},
           {"generate --list", "Did you mean `litmus gen`?"},
           {"list", "Did you mean `litmus gen --list`?"},
           {"frobnicate", "The commands are run, check, "},
           {"mp.litmus", "`litmus run mp.litmus` runs it"},
           {"--suite gate run", "options go after the command"},
           {"--verison", "Did you mean `--version`?"},
           {"run --fitler 'mp.*'", "Did you mean `--filter`?"},
           {"run -json r.json", "two dashes: --json"},
           {"check mp.litmus --device 0", "It is for `run`, "},
           {"compile mp.litmus --emti glsl", "Did you mean `--emit`?"},
           {"compile mp.litmus --emit spriv", "Did you mean `spirv`?"},
           {"run --suite smok", "expected smoke, gate or full, not smok. Did you mean `smoke`?"},
           {"help run", "`litmus run --help`"},
           {"compile mp.litmus", "`compile` needs --emit litmus|spirv|"},
           {"diff a.json", "`diff` takes 2 arguments, not 1."},
           {"run --budget 1h30m", "a time such as 90s, 10m or 1.5h, not 1h30m"},
           {"mutants --filter mp", "`--filter 'mp.*'`"},
           {"gen mp.place_cross_wg.scope_device", "Did you mean `scope_dv`?"},
           {"run --time 10s", "a number of seconds"},
           {"run --device interpreter", "`interp`"},
           {"check scan.glsl", "A shader's name ends in .comp"},
           {"run coww.payload_buffer.avail_plain.op_add", "`op_add` does not begin with an axis"},
           {"calibrate --device agx:simulated --filter 'rule.*' --exclude 'r*'", "leave no probe"},
           {"run gate", "`--suite gate`"},
           {"run --compiler raddv", "Did you mean `radv`?"},
           {"run --compiler honeykrisp", "is `mesa`"},
           {"run --mutant release_droped", "Did you mean `release_dropped`?"},
           {"mutants --mutant release", "`--mutant '*release*'`"},
           {"run mp", "Did you mean `mp.litmus`?"},
           {"run mp.litmsu", "Did you mean `mp.litmus`?"},
           {"check pm.litmus", "Did you mean `mp.litmus`?"},
           {"run sb", "--filter 'sb.*'"},
           {"run 'sb.*'", "`--filter 'sb.*'`"},
           {"run coww.payload_buffer.avail_plain.litmus", "A generated test has no file"}}) {
    EXPECT_THAT(expect(2, "litmus " + arguments).err, HasSubstr(advice));
  }
}

TEST_F(Mistakes, EveryCommandNamesTheBadSegmentOfAName) {
  for (const std::string command :
       {"run", "check", "gen", "explain", "shrink", "compile --emit glsl", "mutants"}) {
    EXPECT_THAT(expect(2, "litmus " + command + " coww.payload_bufer.avail_plain").err,
                AllOf(HasSubstr("`payload_bufer` is not a value of `payload`"),
                      HasSubstr("takes buffer, physical, workgroup or image")))
        << command;
  }
}

TEST_F(Mistakes, TheSummaryDoesNotGarbleTheAdviceOnAName) {
  EXPECT_THAT(expect(2, "litmus run coww.payload_bufer.avail_plain coww.x").out,
              HasSubstr("2 errors: FILE: no such file, folder or generated test\n"));
}

TEST_F(Mistakes, AGlobThatMatchesNothingGetsOneThatDoes) {
  EXPECT_THAT(expect(3, "litmus run --filter mp").err, HasSubstr("`--filter 'mp.*'`"));
  for (const auto& [options, advice] : std::vector<std::array<std::string, 2>>{
           {"--filter payload_image", "`--filter '*payload_image*'`"},
           {"--filter '^MP'", "`--filter 'mp.*'`"},
           {"--filter '*payload_imge*'", "`--filter '*payload_image*'`"},
           {"--filter 'mp.*,sb.*'", "a --filter of its own"},
           {"--filter 'ww_ww_ww_ww.*'", "With `--suite gate`"},
           {"--filter coherence", "one of its shapes: "},
           {"--filter 'sb.*' --filter mp", "`--filter 'mp.*'`"},
           {"--exclude mp", "`--exclude 'mp.*'`"}}) {
    EXPECT_THAT(sh("litmus gen --list " + options).err, HasSubstr(advice));
  }
}

TEST_F(Mistakes, ExcludeTakesTestsOutOfAFilterOrAFolder) {
  const Finished listed =
      expect(0, "litmus gen --list --filter 'mp.*' --exclude '*image*' --exclude '*spin*'");
  EXPECT_EQ(listed.err, "");
  EXPECT_EQ(listed.out,
            expect(0, "litmus gen --list | grep '^mp[.]' | grep -v 'image\\|spin'").out);
  write("a.litmus", message_passing("a"));
  write("b.litmus", message_passing("b"));
  EXPECT_THAT(expect(0, "litmus check . --exclude a").out, StartsWith("Test b "));
  expect(0, "litmus run . --exclude b --baseline <(echo b,Fail) --json r.json");
  EXPECT_EQ(report("r.json").tests.size(), 1);
}

TEST_F(Mistakes, EveryCommandHasExamplesThatParse) {
  // An unknown option stops a command after all else has been accepted, and --help stops it once
  // the arguments have been counted.
  const std::string parse_only = R"(man() { :; }
      litmus() { command litmus "$@" --help >/dev/null || echo 'bad arguments' >&2
                 command litmus "$@" --zzz; }; )";
  const std::string manual =
      expect(0, "litmus manual man | sed 's/\\\\-/-/g; s/\\\\(aq/\\x27/g'").out;
  const auto commands = lines_of(expect(0, "litmus manual man | sed -n 's/^.SS //p'").out);
  ASSERT_GT(commands.size(), 10);
  for (const std::string& command : commands) {
    const std::string help = "litmus " + command + " --help";
    EXPECT_EQ(sh(help + " | grep -c -e '^  --filter'").out,
              sh(help + " | grep -c -e '^  --exclude'").out);
    for (const std::string& example :
         lines_of(expect(0, help + " | sed '1,/^Examples:/d' | grep -o '^  litmus .*'").out)) {
      EXPECT_THAT(manual, HasSubstr(example.substr(2) + '\n'));
      EXPECT_EQ(
          sh(parse_only + example).err,
          fmt::format("litmus: `{}` has no option --zzz.\n`{}` gives its options, and examples.\n",
                      command, help))
          << example;
    }
  }
}

}  // namespace
}  // namespace litmus::testing
