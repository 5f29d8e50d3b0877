// The folder that `shrink` writes.
#include <fmt/core.h>

#include "tests/harness/cli/shell.h"

namespace litmus::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

class BugReport : public Shell {
 protected:
  void SetUp() override {
    write("big.litmus", R"(Vulkan big.one
      { x=0; y=0; z=0; }
      P0@sg 0, wg 0, qf 0      | P1@sg 1, wg 0, qf 0         | P2@sg 0, wg 1, qf 0 ;
      st.atom.dv.sc0 x, 1      | rmw.atom.dv.sc0.add r2, y, 1 | st.atom.dv.sc0 z, 1 ;
      cbar.acq_rel.wg.semsc0 0 | cbar.acq_rel.wg.semsc0 0    |                     ;
      ld.atom.dv.sc0 r0, z     | ld.atom.dv.sc0 r1, x        |                     ;
      exists (P1:r1 == 0))");
  }

  // An option for a tool, `tool.sh`, that has the module's disassembly in $text.
  std::string tool(const std::string& body) const {
    write("tool.sh", "#!/bin/sh\ntext=$(spirv-dis --raw-id \"$1\")\n" + body + '\n');
    expect(0, "chmod +x tool.sh");
    return " --through './tool.sh {in} {out}' ";
  }
  std::string editing(const std::string& sed) const {
    return tool(
        fmt::format(R"(echo "$text" | sed -E '{}' | spirv-as --target-env spv1.5 -o "$2" -)", sed));
  }
};

TEST_F(BugReport, HasAToolsInputAndOutputAndTheirDifference) {
  const std::string through = editing("/OpControlBarrier/d");
  expect(0, "litmus shrink big.litmus -o bug" + through);
  EXPECT_THAT(expect(0, "spirv-dis bug/test.spv").out, HasSubstr("OpControlBarrier"));
  EXPECT_THAT(read("bug/test.comp"), HasSubstr("controlBarrier"));
  expect(0, "./tool.sh bug/test.spv out.spv && cmp out.spv bug/test.out.spv");
  // The assembler has renumbered every id.
  EXPECT_THAT(expect(0, "grep '^[-+][^-+]' bug/test.diff").out,
              ::testing::MatchesRegex("-OpControlBarrier[^\n]*\n"));
  EXPECT_THAT(
      read("bug/report.md"),
      AllOf(StartsWith("# tool.sh: "),
            HasSubstr("a load reads a stale value, despite a control barrier"),
            HasSubstr("./tool.sh test.spv out.spv"), HasSubstr("amber -d -v 1.2 test.amber")));
  EXPECT_THAT(read("bug/report.md"), HasSubstr("It is run as 1 workgroup of 33 invocations."));
  expect(1, "litmus check bug/test.amber");
  expect(0, "litmus run bug --json r.json");
  EXPECT_EQ(report("r.json").tests.size(), 1);
}

TEST_F(BugReport, TheShrunkTestHasANameOfItsOwn) {
  const std::string through = editing("/OpControlBarrier/d");
  expect(0, "litmus shrink big.litmus" + through);
  expect(1, "litmus run bug-big.one --json r.json" + through);
  const std::string name = report("r.json").tests.at(0).name;
  EXPECT_THAT(name, ::testing::MatchesRegex("shrunk-big-[0-9a-f]{6}"));
  EXPECT_THAT(read("bug-big.one/test.litmus"), HasSubstr("Cut down from big.one"));
  expect(0, "litmus shrink bug-big.one/test.litmus -o again" + through);
  EXPECT_THAT(read("again/test.litmus"), StartsWith("Vulkan " + name));
}

TEST_F(BugReport, TheTitleNamesTheBlamedPass) {
  write("mp.litmus", message_passing());
  expect(0, "litmus shrink mp.litmus -o bug --mutant atomic_semantics_ignored");
  EXPECT_THAT(expect(0, "head -1 bug/report.md").out,
              HasSubstr("after split_atomics, no barrier orders"));
}

TEST_F(BugReport, TheTitleSaysWhatAWrongFinalValueMeans) {
  write("s.litmus", R"(Vulkan s
    { x=0; y=0; }
    P0@sg 0, wg 0, qf 0            | P1@sg 0, wg 1, qf 0             ;
    st.av.dv.sc0 x, 2              | ld.atom.acq.dv.sc0.semsc0 r0, y ;
    st.atom.rel.dv.sc0.semsc0 y, 1 | bne r0, 1, LC0                  ;
                                   | st.av.dv.sc0 x, 1               ;
                                   | LC0:                            ;
    exists (P1:r0 == 1 /\ x == 2))");
  EXPECT_THAT(expect(0, "litmus shrink s.litmus --mutant release_dropped").out,
              HasSubstr("so stores land in the wrong order"));
}

// A bounded spin would keep its loop, and so would pass.
TEST_F(BugReport, ALostLoopsScriptHasTheSpinAsWritten) {
  expect(0,
         "litmus shrink -o bug --mutant spin_loop_deleted mp.place_cross_wg.scope_dv.sync_fence."
         "payload_buffer.flag_image.mask_buffer_image.avail_sem.form_spin");
  EXPECT_THAT(read("bug/report.md"), AllOf(HasSubstr("loop is gone"), HasSubstr("can hang a GPU")));
  EXPECT_THAT(read("bug/test.stress.amber"), HasSubstr("a spin with no bound"));
}

// Every module gets some complaint, so only keeping to the first one keeps the update.
TEST_F(BugReport, InvalidOutputIsShrunkWithTheSameComplaint) {
  const std::string through =
      editing("s/(OpAtomicIAdd .*) %[0-9]+$/\\1 %nowhere/; /OpExecutionMode/d");
  expect(3, "litmus run big.litmus --json r.json" + through);
  EXPECT_EQ(report("r.json").tests.at(0).finding.value().kind, Finding::Kind::invalid_module);
  expect(0, "litmus shrink big.litmus -o bug" + through);
  EXPECT_THAT(read("bug/test.litmus"), AllOf(HasSubstr("rmw"), Not(HasSubstr("cbar"))));
  EXPECT_THAT(read("bug/report.md"),
              AllOf(StartsWith("# tool.sh: writes invalid SPIR-V"), HasSubstr("not been defined"),
                    HasSubstr("spirv-val --target-env vulkan1.3 out.spv")));
  expect(0, "spirv-val bug/test.spv && ! spirv-val bug/test.out.spv");
}

TEST_F(BugReport, ACrashIsShrunkWithTheSameMessage) {
  const std::string through = tool(R"(case $text in
      *OpControlBarrier*) echo "$1: assertion 'no barrier' failed" >&2 ;;
      *) echo "error: something else" >&2 ;;
    esac
    exit 134)");
  expect(0, "litmus shrink big.litmus -o bug" + through);
  EXPECT_THAT(read("bug/test.litmus"), AllOf(HasSubstr("cbar"), Not(HasSubstr("atom"))));
  EXPECT_THAT(read("bug/report.md"), StartsWith("# tool.sh: exited with status 134 on a valid "
                                                "module: in.spv: assertion 'no barrier' failed\n"));
  expect(1, "test -e bug/test.out.spv");
  expect(3, "litmus shrink big.litmus -o other --through 'no-such-tool {in} {out}'");
  EXPECT_THAT(expect(0, "litmus shrink big.litmus -o other --through 'false {in} {out}'").err,
              HasSubstr("check its command"));
}

TEST_F(BugReport, AShaderIsSentToTheExport) {
  EXPECT_THAT(expect(2, "litmus shrink $SOURCE/examples/scan.comp").err, HasSubstr("--emit amber"));
}

// The tool breaks only every third shader of many instances, which alone use SubgroupId. The model
// never sees those, so the device's failure comes and goes.
TEST_F(BugReport, ADevicesFailureIsShrunkThoughItShowsByChance) {
  write("t.litmus", R"(Vulkan t
    { x=0; }
    P0@sg 0, wg 0, qf 0 ;
    membar.acq_rel.dv.semsc0 ;
    rmw.atom.dv.sc0.add r0, x, 3 ;
    exists (x != 3))");
  const std::string through = tool(R"(cp "$1" "$2"
    case $text in *SubgroupId*) ;; *) exit ;; esac
    echo >>calls
    [ $(($(wc -l <calls) % 3)) != 0 ] ||
      echo "$text" | sed s/OpAtomicIAdd/OpAtomicISub/ | spirv-as --target-env spv1.5 -o "$2" -)");
  const Finished shrunk =
      sh("litmus shrink t.litmus -o bug --device lavapipe --time 0.001" + through);
  if (shrunk.status == 125) GTEST_SKIP() << shrunk.err;
  ASSERT_EQ(shrunk.status, 0) << shrunk.err;
  EXPECT_THAT(read("bug/test.litmus"), AllOf(HasSubstr("rmw"), Not(HasSubstr("membar"))));
  EXPECT_THAT(read("bug/test.amber"), AllOf(HasSubstr("REPEAT "), HasSubstr("SubgroupId")));
}

}  // namespace
}  // namespace litmus::testing
