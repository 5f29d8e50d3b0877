// `compile --emit amber`. Amber itself is not at hand, so the model reads the scripts back.
#include <fmt/core.h>

#include "tests/harness/cli/shell.h"

namespace litmus::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

class AmberExport : public Shell {
 protected:
  void SetUp() override { write("mp.litmus", message_passing()); }

  std::string refusal_of(const std::string& test) const {
    write("t.litmus", test);
    const std::string message = expect(3, "litmus compile --emit amber t.litmus -o t.amber").err;
    expect(1, "test -e t.amber");
    return message;
  }
};

std::string two_threads(const std::string& initial, const std::string& rows) {
  return fmt::format("Vulkan t\n{}\nP0@sg 0, wg 0, qf 0 | P1@sg 0, wg 1, qf 0 ;\n{}\n", initial,
                     rows);
}

TEST_F(AmberExport, AScriptFailsJustWhenItsShaderCanGiveAForbiddenOutcome) {
  expect(0, "litmus compile --emit amber mp.litmus -o sound.amber");
  EXPECT_THAT(read("sound.amber"),
              AllOf(StartsWith("#!amber\n"), HasSubstr("amber -d -v 1.2 sound.amber"),
                    HasSubstr("DEVICE_FEATURE VulkanMemoryModelFeatures.vulkanMemoryModel\n")));
  expect(0, "litmus check sound.amber");
  write("atomics.litmus", two_threads("{ x=-5; y=0; }", R"(
    st.atom.dv.sc0 x, 1 | ld.atom.acq.dv.sc0.semsc0 r0, y ;
    st.atom.rel.dv.sc0.semsc0 y, 1 | ld.atom.dv.sc0 r1, x ;)"));
  expect(0, "litmus compile --emit amber atomics.litmus -o a.amber && litmus check a.amber");
  expect(0, "litmus compile --emit amber atomics.litmus -o broken.amber" + relaxed);
  EXPECT_THAT(expect(1, "litmus check broken.amber").out, HasSubstr("EXPECT tally IDX 0 EQ 0"));
}

TEST_F(AmberExport, ImagesAreCheckedToo) {
  write("t.litmus", two_threads("{ x=7; }", R"(
    rmw.atom.dv.sc2.add r0, x, 1 | rmw.atom.dv.sc2.add r0, x, 2 ;
    exists (x == 9))"));
  expect(0, "litmus compile --emit amber t.litmus -o t.amber && litmus check t.amber");
  expect(1, "sed s/OpAtomicIAdd/OpAtomicExchange/ t.amber >u.amber && litmus check u.amber");
}

// One small round keeps the frame within the model's reach.
TEST_F(AmberExport, AStressedScriptFailsOnAForbiddenOutcomeAndIfNothingRan) {
  write("small.json", R"({"format": 1, "stress": {"rounds": 1, "lane_copies": 2, "stride": 3}})");
  write("t.litmus", R"(Vulkan t
    { x=-5; }
    P0@sg 0, wg 0, qf 0      | P1@sg 1, wg 0, qf 0      ;
    st.atom.wg.sc0 x, 1      | cbar.acq_rel.wg.semsc0 0 ;
    cbar.acq_rel.wg.semsc0 0 | ld.atom.wg.sc0 r0, x     ;
    exists (P1:r0 == -5))");
  const Finished exported =
      sh("litmus compile --emit amber t.litmus --device lavapipe --profile small.json -o t.amber");
  if (exported.status == 125) GTEST_SKIP() << exported.err;
  ASSERT_EQ(exported.status, 0) << exported.err;
  EXPECT_THAT(read("t.amber"), HasSubstr("REPEAT "));
  const auto checked = [&](int status, const std::string& edit) {
    return expect(status, fmt::format("sed -e 's/^REPEAT .*/REPEAT 2/' -e '{}' t.amber >u.amber && "
                                      "litmus check u.amber --subgroup-size 4",
                                      edit))
        .out;
  };
  checked(0, "");
  EXPECT_THAT(checked(1, "/OpControlBarrier/d"), HasSubstr("EXPECT tally IDX 0 EQ 0"));
  EXPECT_THAT(checked(1, "/RUN test /d"), HasSubstr("EXPECT progress IDX 0 GT 0"));
}

TEST_F(AmberExport, StressNeedsNoDevice) {
  EXPECT_THAT(expect(0, "litmus compile --emit amber mp.litmus --stress").out,
              HasSubstr("REPEAT "));
  expect(2, "litmus compile --emit amber mp.litmus --stress --order 1");
  expect(2, "litmus compile --emit spvasm mp.litmus --stress");
  expect(2, "litmus compile --emit spvasm mp.litmus --device 0");
}

// Amber fails a script that requires a size which the driver lacks.
TEST_F(AmberExport, AStressedScriptRunsOnSubgroupsOfAnotherSize) {
  const std::string script =
      expect(0,
             "litmus compile --emit amber --stress mp.place_same_wg.scope_wg.sync_atomic."
             "payload_buffer.flag_buffer.mask_buffer.avail_atomic | tr -d '\\n' | tr -s ' '")
          .out;
  EXPECT_THAT(script, Not(HasSubstr("REQUIRED_SIZE")));
  EXPECT_THAT(script, HasSubstr(" 20 21 22 23 24 25 26 27 ")) << "no schedule pairs like lanes";
}

TEST_F(AmberExport, AProcessorsWorkgroupsGetMoreChancesToOverlap) {
  const Finished exported = sh("litmus compile --emit amber mp.litmus --device lavapipe");
  if (exported.status == 125) GTEST_SKIP() << exported.err;
  EXPECT_THAT(exported.out, HasSubstr("\nREPEAT 600\n"));
}

TEST_F(AmberExport, AFragmentTestIsDrawn) {
  write("t.litmus", two_threads("{ x=0; }\n{ stage fragment; }",
                                "st.atom.dv.sc0 x, 1 | ld.atom.dv.sc0 r0, x ;"));
  sh("sed -i 's/sg 0, wg 1/sg 1, wg 0/' t.litmus");
  EXPECT_THAT(expect(0, "litmus compile --emit amber t.litmus").out,
              AllOf(HasSubstr("SHADER fragment test"), HasSubstr("fragmentStoresAndAtomics"),
                    HasSubstr("FRAMEBUFFER_SIZE 4 2"), HasSubstr("DRAW_ARRAY")));
}

TEST_F(AmberExport, ARefusalNamesItsCause) {
  EXPECT_THAT(refusal_of(data_race), HasSubstr("data race"));
  const std::string rows = "st.atom.dv.sc0 x, 1 | ld.atom.dv.sc0 r0, x ;";
  EXPECT_THAT(refusal_of(two_threads("{ x=0; }\n{ stage kernel; }", rows)), HasSubstr("OpenCL"));
  EXPECT_THAT(refusal_of(two_threads("{ x=0; }\n{ physical x; }", rows)),
              HasSubstr("device address"));
  EXPECT_THAT(refusal_of(two_threads("{ x=0; }\n{ type x u64; }", rows)),
              HasSubstr("shaderBufferInt64Atomics"));
}

TEST_F(AmberExport, ATestsNameStaysAComment) {
  write("t.litmus", message_passing(R"("a\nRUN b END")"));
  expect(0, "litmus compile --emit amber t.litmus -o t.amber && litmus check t.amber");
}

TEST_F(AmberExport, AShaderIsHeldToWhatTheModelAllows) {
  write("s.comp", R"(#version 450
    layout(local_size_x = 2) in;
    layout(binding = 0) buffer B { uint APPEND, tickets[2], twice[2]; float third; };
    void main() {
      uint i = gl_LocalInvocationIndex;
      tickets[i] = atomicAdd(APPEND, 1u);
      twice[i] = 2u * i + 10u;
      if (i == 0u) third = 7.0 / float(twice[0]);
    })");
  expect(0, "litmus compile --emit amber s.comp --groups 1 -o s.amber && litmus check s.amber");
  const std::string script = read("s.amber");
  const std::size_t shader = script.find("SPIRV-ASM");
  EXPECT_EQ(script.find("END", shader), script.find("\nEND\n", shader) + 1);
  for (const char* edit : {"s/OpIMul/OpIAdd/", "s/OpFDiv/OpFMul/"}) {
    expect(1, fmt::format("sed {} s.amber >t.amber && litmus check t.amber", edit));
  }
  EXPECT_THAT(script, AllOf(HasSubstr("tickets[0]=0 tickets[1]=1"),
                            Not(HasSubstr("tickets[0]=0 tickets[1]=0"))));
}

// A driver may round the one texel either way, and a check of the others would pass with no store.
TEST_F(AmberExport, AShaderWhoseWritesCannotBeCheckedIsRefused) {
  write("s.comp", R"(#version 450
    layout(local_size_x = 1) in;
    layout(binding = 0, rgba8) uniform image2D picture;
    void main() { imageStore(picture, ivec2(0), vec4(0.5, 1, 1, 1)); })");
  EXPECT_THAT(expect(3, "litmus compile --emit amber s.comp --groups 1").err,
              HasSubstr("writes nothing that EXPECT could check"));
  expect(0, "sed s/0.5/0/ s.comp >t.comp && litmus compile --emit amber t.comp --groups 1");
}

TEST_F(AmberExport, TheExamplesReadBackOrAreRefused) {
  expect(0, R"(for name in scan-mended.comp look-back.amber; do
      litmus compile --emit amber $SOURCE/examples/$name -o t.amber && litmus check t.amber || exit
    done)");
  EXPECT_THAT(expect(3, "litmus compile --emit amber $SOURCE/examples/scan.comp").err,
              HasSubstr("a fault of its own"));
}

}  // namespace
}  // namespace litmus::testing
