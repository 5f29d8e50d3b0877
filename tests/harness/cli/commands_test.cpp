#include "tests/harness/cli/shell.h"

namespace litmus::testing {
namespace {

using results::Status;
using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::SizeIs;
using ::testing::StartsWith;

using Commands = Shell;

TEST_F(Commands, CheckPrintsHerdsLayout) {
  write("mp.litmus", message_passing());
  EXPECT_THAT(expect(0, "litmus check mp.litmus").out, StartsWith(R"(Test mp Allowed
States 3
1:r0=0; 1:r1=0;
1:r0=0; 1:r1=1;
1:r0=1; 1:r1=1;
No
Witnesses
Positive: 0 Negative: 3
Condition exists (P1:r0 == 1 /\ P1:r1 == 0)
Observation mp Never 0 3
Time mp )"));
}

TEST_F(Commands, CheckFailsAKhronosTestWhoseExpectationIsWrong) {
  const std::string program = "NEWWG\nNEWSG\nNEWTHREAD\nst.sc0 x = 1\nNEWSG\nNEWTHREAD\nld.sc0 x\n";
  write("right.test", program + "SATISFIABLE consistent[X] && #dr>0\n");
  write("wrong.test", program + "SATISFIABLE consistent[X] && #dr=0\n");
  expect(0, "litmus check right.test");
  expect(1, "litmus check wrong.test --json r.json");
  EXPECT_EQ(report("r.json").tests.at(0).status, Status::fail);
}

TEST_F(Commands, AMalformedFileIsLocatedAndTheOthersStillRun) {
  write("t/bad.litmus", "Vulkan bad\n{ x=0; }\nP0@sg 0, wg 0, qf 0 ;\nst.bogus x, 1 ;\n");
  write("t/good.litmus", message_passing());
  for (const std::string command : {"run", "check"}) {
    EXPECT_THAT(expect(2, "litmus " + command + " t --json r.json").err,
                ContainsRegex("^t/bad.litmus:4:[0-9]+: expected"));
    const results::Report both = report("r.json");
    ASSERT_THAT(both.tests, SizeIs(2));
    EXPECT_EQ(both.tests[0].status, Status::error);
    EXPECT_EQ(both.tests[1].status, Status::pass);
  }
}

TEST_F(Commands, AFileAsWindowsSavesItGivesTheSameResult) {
  write("clean/mp.litmus", message_passing());
  expect(
      0,
      R"(mkdir 'été 1' && { printf '\xEF\xBB\xBF'; sed 's/$/ \r/; s/  */\t/2' clean/mp.litmus | head -c -2; } >'été 1/MP.LITMUS'
               litmus run clean 'été 1' --json r.json)");
  results::Report both = report("r.json");
  ASSERT_THAT(both.tests, SizeIs(2));
  EXPECT_EQ(both.tests[1].file, "été 1/MP.LITMUS");
  both.tests[1].file = both.tests[0].file;
  // A report quotes the file with its own spacing.
  EXPECT_THAT(both.tests[1].program,
              ::testing::AllOf(::testing::StartsWith("Vulkan"), ::testing::Not(HasSubstr("\r"))));
  both.tests[1].program = both.tests[0].program;
  EXPECT_EQ(both.tests[0], both.tests[1]);
}

TEST_F(Commands, BadUsageIsExitTwo) {
  for (const std::string arguments : {"",
                                      "nonsense",
                                      "run --suite huge",
                                      "run --jobs 0",
                                      "run --shard 0/2",
                                      "run --shard 3/2",
                                      "run --shard 1",
                                      "run --seed -1",
                                      "run --compiler gcc",
                                      "run --json mp.litmus",
                                      "run --compiler ''",
                                      "run --through ''",
                                      "run --journal ./r.json --json r.json",
                                      "run absent.litmus --device no-such-gpu",
                                      "run --device 0 --compiler mesa",
                                      "run --through true",
                                      "run --mutant nothing",
                                      "run --baseline absent",
                                      "run --json absent/r.json",
                                      "run absent.litmus",
                                      "run no.such.name",
                                      "check",
                                      "gen",
                                      "tune",
                                      "compile absent.spv --emit ir",
                                      "report absent.json"}) {
    EXPECT_THAT(expect(2, "litmus " + arguments).err, Not("")) << arguments;
  }
}

TEST_F(Commands, WhatCannotBeLoadedIsExit125) {
  expect(125, "litmus run --compiler mesa:.");
  expect(125, "litmus run --device no-such-gpu");
}

TEST_F(Commands, ARunThatChecksNothingIsNoSuccess) {
  EXPECT_THAT(expect(3, "litmus run --filter 'nothing*'").out, HasSubstr("NOTHING CHECKED"));
  expect(3, "mkdir empty && litmus run empty");
}

TEST_F(Commands, AWrittenTestRunsToTheSameResultAsItsName) {
  expect(0, "litmus gen --out t && litmus run t --json files.json && litmus run --json names.json");
  std::map<std::string, results::TestResult> by_name;
  for (const auto& result : report("names.json").tests) by_name[result.name] = result;
  const results::Report files = report("files.json");
  ASSERT_EQ(files.tests.size(), by_name.size());
  for (const results::TestResult& result : files.tests) {
    const results::TestResult& named = by_name.at(result.name);
    EXPECT_EQ(std::tie(result.status, result.allowed, result.observed, result.code),
              std::tie(named.status, named.allowed, named.observed, named.code))
        << result.name;
  }
  EXPECT_THAT(expect(0, "litmus run $(litmus gen --list | tail -1)").out, HasSubstr("1 pass"));
}

TEST_F(Commands, ATestMayComeThroughAPipe) {
  write("mp.litmus", message_passing());
  expect(0, "litmus run <(cat mp.litmus) --filter mp && cat mp.litmus | litmus explain /dev/stdin");
}

TEST_F(Commands, ARunNeedsNoTemporaryFolder) {
  write("mp.litmus", message_passing());
  EXPECT_THAT(expect(0, "TMPDIR=absent litmus run mp.litmus").err, HasSubstr("no journal"));
}

TEST_F(Commands, AToolCannotTurnATestIntoASkip) {
  write("mp.litmus", message_passing());
  const auto status_with = [&](int exit_status, const std::string& output) {
    write("output.comp", "#version 450\n" + output);
    expect(exit_status,
           "litmus run mp.litmus --json r.json --through ': {in}; glslc -fauto-bind-uniforms "
           "output.comp -o {out}'");
    return report("r.json").tests.at(0).status;
  };
  // The bundled compiler takes neither. The model can follow the first, and it races.
  EXPECT_EQ(status_with(1, "buffer B { double d; };\nvoid main() { d = d * d; }\n"), Status::fail);
  EXPECT_EQ(status_with(3,
                        "uniform sampler2D s;\nbuffer B { vec4 v; };\n"
                        "void main() { v = textureLod(s, v.xy, 0); }\n"),
            Status::error);
}

TEST_F(Commands, EveryFailureOfAMutantBlamesItsPass) {
  expect(1, "litmus run --mutant barrier_device_to_workgroup --json r.json");
  for (const results::TestResult& result : report("r.json").tests) {
    if (result.status != Status::fail) continue;
    EXPECT_EQ(result.blame.value().pass, "barrier_device_to_workgroup") << result.name;
  }
}

TEST_F(Commands, CompileWritesEachStage) {
  write("mp.litmus", message_passing());
  expect(0, R"(set -e
    litmus compile mp.litmus --emit spirv -o mp.spv && spirv-val --target-env vulkan1.2 mp.spv
    litmus compile mp.litmus --emit glsl -o mp.comp && glslc --target-env=vulkan1.2 mp.comp -o glsl.spv
    litmus compile mp.spv --emit spvasm -o mp.spvasm
    for input in mp.litmus mp.spv mp.spvasm; do litmus compile $input --emit agx-bin -o $input.bin; done
    cmp mp.litmus.bin mp.spv.bin && cmp mp.spv.bin mp.spvasm.bin)");
  EXPECT_THAT(expect(0, "litmus compile glsl.spv --emit agx").out, HasSubstr("f596"));
  EXPECT_THAT(expect(0, "litmus compile mp.litmus --emit ir").out, HasSubstr("barrier"));
  write("bad.spvasm", "OpCapability Shader\nOpNonsense\n");
  EXPECT_THAT(expect(2, "litmus compile bad.spvasm --emit ir").err, StartsWith("bad.spvasm:2:1: "));
}

TEST_F(Commands, ABrokenToolReachesAForbiddenOutcomeOnBothCompilers) {
  write("mp.litmus", message_passing());
  const std::string command = "litmus run mp.litmus --json r.json" + relaxed + "--compiler ";
  for (const char* compiler : {"bundled", "mesa"}) {
    const Finished run = sh(command + compiler);
    if (run.status == 125) GTEST_SKIP() << run.err;
    EXPECT_EQ(run.status, 1);
    const results::TestResult result = report("r.json").tests.at(0);
    EXPECT_EQ(result.reason, "forbidden outcome P1:r0=1 P1:r1=0");
    EXPECT_THAT(result.trace, Not(SizeIs(0)));
  }
}

TEST_F(Commands, TheModelCatchesAToolsFaultThatTheMachineHides) {
  write("mp.litmus", R"(Vulkan shared
{ x=0; y=0; }
P0@sg 0, wg 0, qf 0            | P1@sg 1, wg 0, qf 0             ;
st.atom.wg.sc1 x, 1            | ld.atom.acq.wg.sc1.semsc1 r0, y ;
st.atom.rel.wg.sc1.semsc1 y, 1 | ld.atom.wg.sc1 r1, x            ;
exists (P1:r0 == 1 /\ P1:r1 == 0))");
  write(
      "relax.sh",
      R"(spirv-dis "$1" | sed -E 's/(OpAtomicStore \S+ \S+) \S+/\1 %uint_0/' | spirv-as --target-env vulkan1.2 -o "$2" -)");
  EXPECT_THAT(expect(1, "litmus run mp.litmus --through 'sh relax.sh {in} {out}'").out,
              HasSubstr("the model finds in the --through command's output"));
}

TEST_F(Commands, ACrashingToolIsAnErrorThatQuotesIt) {
  write("mp.litmus", message_passing());
  EXPECT_THAT(expect(3, "litmus run mp.litmus --through 'echo oh no >&2; false {in} {out}'").out,
              AllOf(HasSubstr("mp.litmus: error"), HasSubstr("oh no")));
}

TEST_F(Commands, TheReplayLineReplays) {
  write("a 'b'.litmus", message_passing());
  const Finished replay =
      expect(1, "litmus run ." + relaxed + "| sed -n 's/^ *replay: *//p' | bash");
  EXPECT_THAT(replay.out, AllOf(HasSubstr("forbidden outcome P1:r0=1 P1:r1=0"),
                                HasSubstr("from-reads"), HasSubstr("How the machine got there"),
                                HasSubstr("Blamed: the --through command")));
}

TEST_F(Commands, ExplainSaysWhyAPassForbidsAndWhyARaceRaces) {
  write("mp.litmus", message_passing());
  EXPECT_THAT(expect(0, "litmus explain mp.litmus").out, HasSubstr("from-reads"));
  write("race.litmus", data_race);
  EXPECT_THAT(expect(0, "litmus explain race.litmus").out,
              AllOf(HasSubstr("races with"), HasSubstr("Neither happens-before the other")));
}

TEST_F(Commands, ShrinkWritesASmallerTestThatStillFails) {
  write("big.litmus", R"(Vulkan big
{ x=0; y=0; z=0; }
P0@sg 0, wg 0, qf 0            | P1@sg 0, wg 1, qf 0             | P2@sg 0, wg 2, qf 0  ;
st.atom.dv.sc0 z, 2            | ld.atom.acq.dv.sc0.semsc0 r0, y | st.atom.dv.sc0 z, 1  ;
st.atom.dv.sc0 x, 1            | membar.rel.dv.semsc0            |                      ;
st.atom.rel.dv.sc0.semsc0 y, 1 | ld.atom.dv.sc0 r1, x            |                      ;
exists (P1:r0 == 1 /\ P1:r1 == 0))");
  expect(0, "litmus shrink big.litmus --out bug" + relaxed);
  EXPECT_EQ(expect(0, "ls bug").out,
            "report.md\ntest.agx.txt\ntest.amber\ntest.comp\ntest.diff\ntest.litmus\ntest.out.spv\n"
            "test.out.spvasm\ntest.spv\ntest.spvasm\ntest.stress.amber\n");
  expect(1, "litmus run bug --json r.json" + relaxed);
  EXPECT_EQ(report("r.json").tests.at(0).instructions, 4);
  expect(2, "litmus shrink big.litmus --out bug" + relaxed);  // it would overwrite the report
  expect(3, "litmus shrink big.litmus --out other");          // it does not fail
}

TEST_F(Commands, FuzzPassesOnACorrectCompilerAndShrinksAFailure) {
  EXPECT_THAT(expect(0, "litmus fuzz --seed 1 --count 300 --time 600").out, HasSubstr("PASSED"));
  expect(1, "litmus fuzz --seed 1 --time 600 --out bug" + relaxed);
  expect(1, "litmus run bug" + relaxed);
}

// Images are left out: Mesa has known faults there (docs/known-failures).
TEST_F(Commands, RandomProgramsPassWithMesaToo) {
  const Finished fuzz =
      sh("litmus gen -o t random.{1..1500} && litmus run $(grep -L '\\.sc2' t/*) --compiler mesa");
  if (fuzz.status == 125) GTEST_SKIP() << fuzz.err;
  EXPECT_EQ(fuzz.status, 0) << fuzz.out << fuzz.err;
}

TEST_F(Commands, ThePublicCorpusHasNoFailureAndNoError) {
  SKIP_WITHOUT_CORPUS();
  expect(0, R"(litmus check "$CORPUS"/khronos >/dev/null)");
  expect(0,
         R"(litmus run "$CORPUS"/{dartagnan,khronos,readings,large,mesa-suspects} --json r.json)");
  for (const results::TestResult& result : report("r.json").tests) {
    EXPECT_NE(result.status, Status::inconclusive) << result.file;
    if (result.status != Status::skip) continue;
    EXPECT_THAT(result.reason,
                ContainsRegex("queue families|ssw|two storage classes|spans workgroups|"
                              "only part of a workgroup|no execution that ends"))
        << result.file;
  }
}

}  // namespace
}  // namespace litmus::testing
