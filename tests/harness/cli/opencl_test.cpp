// Kernels on PoCL, as a user runs them.
#include "tests/harness/cli/shell.h"

namespace litmus::testing {
namespace {

using ::testing::HasSubstr;
using OpenClDevices = Shell;

const std::string barrier_kernel =
    "cl_mp.place_same_wg.scope_wg.sync_barrier.payload_buffer.flag_buffer.mask_buffer.avail_atomic";

TEST_F(OpenClDevices, AToolThatDeletesBarriersIsCaughtOnTheDevice) {
  const std::string run = "litmus run --device pocl --time 0.001 --json r.json " + barrier_kernel;
  expect(0, run);
  EXPECT_TRUE(report("r.json").tests.at(0).twin);
  expect(1, run + R"( --through "$SOURCE/tests/harness/delete-control-barriers.sh {in} {out}")");
  EXPECT_THAT(read("r.json"), HasSubstr(R"({"kind":"forbidden_outcome","stage":"execute"})"));
}

TEST_F(OpenClDevices, ASkipSaysWhereTheTestCanRun) {
  write("mp.litmus", message_passing());
  write("empty.comp", "#version 450\nvoid main() {}\n");
  sh("litmus run --device pocl mp.litmus empty.comp --json r.json");
  const results::Report skipped = report("r.json");
  ASSERT_EQ(skipped.tests.size(), 2);
  for (const results::TestResult& each : skipped.tests) {
    EXPECT_EQ(each.status, results::Status::skip);
    EXPECT_THAT(each.reason, HasSubstr("run it on a Vulkan device"));
  }
  EXPECT_THAT(sh("litmus run --device lavapipe " + barrier_kernel).out, HasSubstr("--device pocl"));
}

TEST_F(OpenClDevices, AreListedAndWithoutAPlatformThePackageIsNamed) {
  EXPECT_THAT(expect(0, "litmus devices").out, HasSubstr("kernels only, as OpenCL C"));
  const std::string without = "mkdir -p none && OCL_ICD_VENDORS=$PWD/none litmus ";
  EXPECT_THAT(expect(0, without + "devices").out, ::testing::Not(HasSubstr("OpenCL")));
  EXPECT_THAT(expect(125, without + "run --device pocl").err, HasSubstr("pocl-opencl-icd"));
}

TEST_F(OpenClDevices, OnlyAKernelIsPrintedAsOpenClC) {
  const std::string compile = "litmus compile --emit opencl ";
  EXPECT_THAT(expect(0, compile + barrier_kernel).out, HasSubstr("work_group_barrier"));
  EXPECT_THAT(
      expect(0, compile + barrier_kernel +
                    R"( --through "$SOURCE/tests/harness/delete-control-barriers.sh {in} {out}")")
          .out,
      AllOf(HasSubstr("kernel void"), Not(HasSubstr("work_group_barrier"))));
  write("mp.litmus", message_passing());
  const Finished refused = sh(compile + "mp.litmus");
  EXPECT_NE(refused.status, 0);
  EXPECT_THAT(refused.err, HasSubstr("only a kernel"));
}

}  // namespace
}  // namespace litmus::testing
