// What the commands do with awkward files and streams.
#include "tests/harness/cli/shell.h"

namespace litmus::testing {
namespace {

using ::testing::HasSubstr;

using Files = Shell;

TEST_F(Files, AClosedStreamLeavesTheReportsWhole) {
  write("mp.litmus", message_passing());
  for (const std::string command : {"run", "run -v", "check"}) {
    const std::string litmus = "litmus " + command + " mp.litmus --json ";
    expect(0, litmus + "whole.json");
    for (const char* closed : {">&-", "<&- >&-", "2>&-", "<&- >&- 2>&-"}) {
      expect(0, litmus + "r.json " + closed + " && cmp r.json whole.json && rm r.json");
    }
    expect(0, litmus + "- 2>&- | cmp - whole.json");
    expect(0, litmus + "/dev/fd/1 | cmp - whole.json");
    expect(3, litmus + "- >&-");
    expect(3, litmus + "r.json >/dev/full");
  }
}

TEST_F(Files, TheReportIsWrittenThoughTheLogsReaderLeaves) {
  expect(0, R"(set -eo pipefail; litmus run --json whole.json
               litmus run -v --json r.json | true; cmp r.json whole.json)");
}

TEST_F(Files, NoOutputOverwritesAnInput) {
  write("t/mp.litmus", message_passing());
  write("list", "");
  write("tool.sh", R"(cp "$1" "$2")");
  expect(
      0,
      R"(set -e; litmus run t --shard 1/1 --json r.json; litmus compile t/mp.litmus --emit spirv -o m.spv
               ln -s t/mp.litmus soft; ln t/mp.litmus hard; cp list new.journal; cp -a . "$TMPDIR/before")");
  for (const std::string arguments :
       {"run t --json soft", "run t --html hard", "check t --json soft", "mutants t --json soft",
        "run t --baseline list --csv ./list", "run t --skips list --junit list",
        "run t --flakes list --journal list", "run t --skips new.journal --json new",
        "run t --device 0 --profile list --json list",
        "run t --through 'sh tool.sh {in} {out}' --json tool.sh", "report r.json --html r.json",
        "merge r.json -o r.json", "compile t/mp.litmus --emit glsl -o soft",
        "compile m.spv --emit spvasm -o m.spv"}) {
    EXPECT_THAT(expect(2, "litmus " + arguments).err, HasSubstr("would overwrite")) << arguments;
  }
  expect(0, R"(diff -r . "$TMPDIR/before")");
}

TEST_F(Files, AFifoInAFolderIsUnreadableAndTheOthersStillRun) {
  write("t/mp.litmus", message_passing());
  expect(0, "mkfifo t/pipe.litmus t/other r.json.journal");
  for (const std::string command : {"run t", "run t --filter mp", "check t"}) {
    EXPECT_THAT(expect(2, "timeout 60 litmus " + command + " --json f.json").err,
                HasSubstr("t/pipe.litmus:1:1: expected"));
    EXPECT_EQ(report("f.json").tests.at(0).status, results::Status::pass);
  }
  expect(2, "timeout 60 litmus run t/mp.litmus --json r.json");
}

TEST_F(Files, AnExtensionInCapitalsIsTheSameExtension) {
  write("t/MP.LITMUS", message_passing());
  write("t/W.TEST", "NEWWG\nNEWSG\nNEWTHREAD\nst.sc0 x = 1\nSATISFIABLE consistent[X]\n");
  expect(0, "litmus check t --json r.json");
  EXPECT_EQ(report("r.json").tests.at(1).name, "W");
  expect(0, R"(set -e; litmus compile t/MP.LITMUS --emit spirv -o M.SPV
               litmus compile M.SPV --emit spvasm -o M.SpvAsm; litmus compile M.SpvAsm --emit ir)");
}

}  // namespace
}  // namespace litmus::testing
