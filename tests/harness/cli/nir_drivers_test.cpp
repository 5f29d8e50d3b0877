// The commands, with the drivers whose NIR is judged.
#include "tests/harness/cli/shell.h"

namespace litmus::testing {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::Pair;
using ::testing::StartsWith;

using NirOptions = Shell;

TEST_F(NirOptions, ThatDoNotFitAreRefusedBeforeAnyDriverLoads) {
  write("mp.litmus", message_passing());
  for (const auto& [command, message] : std::initializer_list<std::pair<const char*, const char*>>{
           {"run --compiler radv --gpu navi99", "navi21"},
           {"run --compiler nvk --gpu navi21", "172"},
           {"fuzz --compiler turnip --gpu 630x", "630x"},
           {"run --gpu navi21", "--gpu is for --compiler radv, nvk or turnip"},
           {"run --compiler mesa --gpu navi21", "--gpu is for"},
           {"run --device 0 --gpu navi21", "--gpu is for"},
           {"run --device 0 --compiler radv", "--compiler"},
           {"run --compiler radv:", ":DIR"},
           {"run --compiler anv", "radv, nvk or turnip"},
           {"run --compiler nvk --mutant x", "--mutant"},
           {"compile mp.litmus --emit nir", "--compiler radv"},
           {"compile mp.litmus --emit passes", "--compiler"},
           {"compile mp.litmus --emit agx --compiler nvk", "nir or asm"}}) {
    EXPECT_THAT(expect(2, std::string("litmus ") + command).err, HasSubstr(message)) << command;
  }
  EXPECT_THAT(expect(125, "litmus run --compiler turnip:.").err,
              HasSubstr("-Dvulkan-drivers=freedreno -Dtools=drm-shim"));
}

class NirDriver : public Shell, public ::testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    write("mp.litmus", message_passing());
    const Finished loaded = sh("litmus compile mp.litmus --emit nir" + compiler);
    if (loaded.status == 125) GTEST_SKIP() << loaded.err;
    ASSERT_THAT(loaded.out, StartsWith("shader: MESA_SHADER_COMPUTE")) << loaded.err;
  }

  const std::string compiler = " --compiler " + GetParam();
};

INSTANTIATE_TEST_SUITE_P(Mesa, NirDriver, ::testing::Values("radv", "nvk", "turnip"),
                         [](const auto& each) { return each.param; });

TEST_P(NirDriver, SaysThatItsBackEndIsNotJudged) {
  const std::string log = expect(0, "litmus run mp.litmus --json r.json" + compiler).out;
  EXPECT_THAT(log.substr(0, log.find('\n')), HasSubstr("not its back end"));
  EXPECT_THAT(log, AllOf(HasSubstr("below NIR is not judged"), Not(HasSubstr("executions"))));
  const results::Environment environment = report("r.json").heading.environment;
  EXPECT_EQ(environment.device, "model");
  EXPECT_THAT(environment.arguments,
              ElementsAre("--compiler", GetParam(), "--gpu", environment.gpu));
}

TEST_P(NirDriver, ShowsOneFailureOfAGroupAndSaysHowToGetBlame) {
  const std::string spins =
      " --suite gate --filter "
      "'mp.place_cross_wg.scope_dv.sync_fence.payload_buffer.flag_image.*form_spin'";
  EXPECT_THAT(expect(1, "litmus run --jobs 1 --json one.json" + spins + compiler).out,
              HasSubstr("-Db_ndebug=false"));
  expect(1, "litmus run --jobs 3 --json three.json" + spins + compiler);
  EXPECT_EQ(read("one.json"), read("three.json"));
  std::vector<results::TestResult> shown = report("one.json").tests;
  std::erase_if(shown, [](const auto& each) { return each.exhibits.empty(); });
  ASSERT_EQ(shown.size(), 1U);
  EXPECT_FALSE(shown[0].blame);
  EXPECT_THAT(expect(1, "litmus explain " + shown[0].name + compiler).out,
              AllOf(HasSubstr("last NIR:\n"), HasSubstr("assembly:\n")));
}

TEST_P(NirDriver, FailsATestThatAToolBreaksAndShrinksIt) {
  EXPECT_THAT(expect(1, "litmus explain mp.litmus" + relaxed + compiler).out,
              HasSubstr("the --through command"));
  expect(0, "litmus shrink mp.litmus -o bug" + relaxed + compiler);
  EXPECT_THAT(read("bug/report.md"), AllOf(HasSubstr("nothing was executed"), HasSubstr("--gpu")));
  EXPECT_THAT(read("bug/test.nir.txt"), StartsWith("shader: "));
  EXPECT_NE(read("bug/test.asm.txt"), "");
}

TEST_P(NirDriver, KeepsTwoSubgroupsOfAWorkgroupApart) {
  // In one subgroup, the spin would never end in one order of the two.
  write("spin.litmus",
        "Vulkan spin\n{ x=0; }\nP0@sg 0, wg 0, qf 0 | P1@sg 1, wg 0, qf 0 ;\n"
        "LC0: | st.atom.wg.sc0 x, 1 ;\nld.atom.wg.sc0 r0, x | ;\nbeq r0, 0, LC0 | ;\n"
        "exists (P0:r0 == 1)\n");
  expect(0, "litmus run spin.litmus" + compiler);
  EXPECT_THAT(expect(0, "litmus compile spin.litmus --emit glsl" + compiler).out,
              HasSubstr(GetParam() == "nvk" ? "local_size_x = 33" : "local_size_x = 65"));
}

TEST_P(NirDriver, JudgesAUsersShaderAtItsSubgroupSizeOrSkipsIt) {
  write("size.comp",
        "#version 450\n#extension GL_KHR_shader_subgroup_basic : require\n"
        "layout(local_size_x = 128) in;\nlayout(binding = 0) buffer B { uint sizes[]; };\n"
        "void main() { if (subgroupElect()) sizes[gl_SubgroupID] = gl_SubgroupSize; }\n");
  const std::string run = "litmus run size.comp --groups 1" + compiler;
  EXPECT_THAT(expect(0, run).out,
              HasSubstr(GetParam() == "nvk" ? "subgroups of 32" : "subgroups of 64"));
  EXPECT_THAT(expect(3, run + " --subgroup-size 8").out, HasSubstr("skip: needs subgroups of 8"));
  EXPECT_NE(expect(0, "litmus compile size.comp --emit asm" + compiler).out, "");
}

TEST_P(NirDriver, TakesRandomPrograms) {
  const Finished fuzzed = sh("litmus fuzz --count 8" + compiler);
  EXPECT_LE(fuzzed.status, 1) << fuzzed.out << fuzzed.err;
  EXPECT_THAT(fuzzed.out, HasSubstr("below NIR is not judged"));
}

using NirReports = Shell;

TEST_F(NirReports, OfDifferentChipsAreNeitherMergedNorTakenForOneTarget) {
  const std::string run = "litmus run --filter 'corr.*' --compiler radv ";
  const Finished first = sh("ACO_DEBUG=noopt " + run + "--shard 1/2 --json a.json");
  if (first.status == 125) GTEST_SKIP() << first.err;
  expect(0, "ACO_DEBUG=noopt AMDGPU_GPU_ID=navi31 " + run + "--shard 2/2 --json b.json");
  const results::Environment environment = report("b.json").heading.environment;
  EXPECT_EQ(environment.gpu, "navi31");
  EXPECT_THAT(environment.variables, Contains(Pair("ACO_DEBUG", "noopt")));
  EXPECT_THAT(expect(2, "litmus merge a.json b.json").err, HasSubstr("--gpu"));
  EXPECT_THAT(sh("litmus diff a.json b.json").out, HasSubstr("The targets differ in: --gpu\n"));
}

TEST_F(NirReports, ShowWhichTestsHaveOtherNir) {
  write("mp.litmus", message_passing());
  const std::string run = "litmus run mp.litmus --compiler radv ";
  const Finished first = sh(run + "--json a.json");
  if (first.status == 125) GTEST_SKIP() << first.err;
  expect(0, run + "--json same.json");
  expect(1, run + relaxed + "--json relaxed.json");
  EXPECT_THAT(expect(0, "litmus diff a.json same.json").out, HasSubstr("differently: 0 of 1"));
  EXPECT_THAT(expect(1, "litmus diff a.json relaxed.json").out,
              AllOf(HasSubstr("differently: 1 of 1"), HasSubstr(" -> 0 (-")));
}

}  // namespace
}  // namespace litmus::testing
