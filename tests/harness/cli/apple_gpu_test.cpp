// --device agx, on the simulated kernel: behind the system calls, and as agx:simulated.
#include <filesystem>

#include "tests/harness/cli/shell.h"

namespace litmus::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

const std::string run_simulated = "litmus run -j1 --device agx:simulated";
// The linker has given this litmus an M1. See tests/harness/asahi/system_calls/.
const std::string with_gpu = R"( "$BUILD/tests/litmus_with_gpu" )";
const std::string run_on_gpu = with_gpu + "run -j1 --device agx --profile small.json";

class AppleGpu : public Shell {
 protected:
  // A GPU's defaults, with as much less of each as the interpreter needs.
  void SetUp() override {
    write("small.json", R"({"format": 1, "stress": {"teams": 2, "rounds": 2, "lane_copies": 8,
      "patience": 16, "spin_limit": 64, "scratch_before": 1, "scratch_workgroups": 1,
      "scratch_during": 2}})");
  }
};

TEST_F(AppleGpu, PassesAPartOfSmokeAndSaysFirstWhatItIs) {
  const std::string out =
      expect(0, "ulimit -n 64;" + run_on_gpu + " --time 0.001 --shard 1/12 --json r.json").out;
  EXPECT_THAT(out.substr(0, out.find('\n')),
              AllOf(HasSubstr("the bundled AGX compiler, on Apple M1 (G13G"),
                    HasSubstr("has not run on hardware")));
  const results::Report ran = report("r.json");
  std::size_t passes = 0;
  for (const results::TestResult& test : ran.tests) {
    passes += test.status == results::Status::pass ? 1 : 0;
    if (test.status == results::Status::pass) continue;
    EXPECT_EQ(test.reason, "litmus submits no draws to an Apple GPU") << test.name;
  }
  EXPECT_GT(passes, 25);
}

TEST_F(AppleGpu, FailsAMutantByAnOutcome) {
  write("mp.litmus", message_passing());
  for (const std::string& run : {run_on_gpu, run_simulated}) {
    expect(0, run + " mp.litmus");
    EXPECT_THAT(expect(1, run + " mp.litmus --time 0.001 --mutant release_dropped").out,
                HasSubstr("forbidden outcome"));
  }
}

TEST_F(AppleGpu, ThatIsSimulatedSaysSoFirstAndInTheReport) {
  write("mp.litmus", message_passing());
  const std::string out = expect(0, run_simulated + " mp.litmus --json r.json").out;
  EXPECT_THAT(out.substr(0, out.find('\n')), HasSubstr("on a simulated Apple M1"));
  EXPECT_THAT(report("r.json").heading.environment.caveat,
              HasSubstr("the interpreter stands in for the GPU"));
}

TEST_F(AppleGpu, IsListedAndCalibratedWithNoOptionToNameIt) {
  const std::string alone = "VK_DRIVER_FILES=none.json" + with_gpu;
  EXPECT_THAT(expect(0, alone + "devices").out, HasSubstr("\nagx     Apple M1"));
  EXPECT_THAT(expect(0, alone + "calibrate --filter 'rule.masking.*' --time 0.1").out,
              AllOf(HasSubstr("PASSED"), HasSubstr("Please send it back")));
  EXPECT_THAT(expect(1, "SIMULATION=,break=masking " + alone +
                            "calibrate --filter 'rule.masking.*' --time 0.1")
                  .out,
              HasSubstr("Refuted: masking."));
}

TEST_F(AppleGpu, RunsAUsersShader) {
  write("sum.comp", R"(#version 450
    #extension GL_KHR_shader_subgroup_arithmetic : require
    layout(local_size_x = 32) in;
    layout(binding = 0) buffer B { uint sum; };
    void main() {
      uint part = subgroupAdd(gl_LocalInvocationIndex);
      if (subgroupElect()) atomicAdd(sum, part);
    })");
  EXPECT_THAT(expect(0, run_simulated + " sum.comp -v").out, HasSubstr("992"));
}

// A dispatch outlasts --time, so each test has two. A new worker counts them from 1 again.
TEST_F(AppleGpu, LosesOneTestToAFaultOrATimeOut) {
  write("small.json", R"({"format": 1, "stress": {"teams": 2, "scratch_workgroups": 0}})");
  for (const std::string name : {"a", "b", "c"}) {
    write(name + ".litmus",
          "Vulkan " + name +
              "\n{ x=0; }\nP0@sg 0, wg 0, qf 0 ;\nst.atom.dv.sc0 x, 1 ;\nexists (x == 1)\n");
  }
  for (const auto& [trouble, reason] :
       {std::pair{",fault=3", "the GPU faulted"}, std::pair{",timeout=3", "the GPU timed out"}}) {
    expect(3, "SIMULATION=" + (trouble + run_on_gpu) + " --time 0.001 ?.litmus --json r.json");
    const std::vector<results::TestResult> tests = report("r.json").tests;
    EXPECT_EQ(tests.at(0).status, results::Status::pass);
    EXPECT_THAT(tests.at(1).reason, HasSubstr(reason));
    EXPECT_EQ(tests.at(2).status, results::Status::pass);
  }
}

TEST_F(AppleGpu, ThatCannotBeUsedExitsWithTheCause) {
  EXPECT_THAT(expect(125, "SIMULATION=,chip=G14G" + run_on_gpu).err, HasSubstr("Apple M2 (G14G"));
  EXPECT_THAT(expect(125, "SIMULATION=,denied" + run_on_gpu).err,
              HasSubstr("renderD129: Permission denied"));
  EXPECT_THAT(expect(125, run_simulated + ",denied").err, HasSubstr("Permission denied"));
  EXPECT_THAT(expect(2, "litmus run --device agx:sim").err, HasSubstr("agx:simulated"));
  EXPECT_THAT(expect(2, run_simulated + " --compiler radv").err, HasSubstr("bundled or mesa"));
}

TEST_F(AppleGpu, IsNeverTheSimulationUnlessThatIsNamed) {
  if (std::filesystem::exists("/dev/dri")) GTEST_SKIP() << "this machine may have one";
  EXPECT_THAT(expect(125, "litmus run --device agx").err,
              AllOf(HasSubstr("no Apple GPU"), HasSubstr("/dev/dri has no render node")));
}

TEST_F(AppleGpu, RunsMesasCode) {
  write("mp.litmus", message_passing());
  const Finished ran = sh(run_simulated + " --compiler mesa mp.litmus");
  if (ran.status == 125 && ran.err.find("./dev mesa") != std::string::npos) GTEST_SKIP() << ran.err;
  EXPECT_EQ(ran.status, 0) << ran.out << ran.err;
  EXPECT_THAT(ran.out, AllOf(HasSubstr("Mesa's AGX compiler"), HasSubstr("1 pass")));
  expect(1, run_simulated + " --compiler mesa --time 0.001 mp.litmus" + relaxed);
}

}  // namespace
}  // namespace litmus::testing
