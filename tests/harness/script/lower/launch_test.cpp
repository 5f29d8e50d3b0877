// Built-ins, specialisation, names and refusals.
#include "tests/harness/script/lower/explored.h"

namespace litmus::script::testing {
namespace {

TEST(LowerBuiltIns, PositionsCoverThreeAxes) {
  const Script script = glsl(R"(
    layout(local_size_y = 3, local_size_z = 2) in;
    void main() {
      uvec3 at = gl_GlobalInvocationID, size = gl_NumWorkGroups * gl_WorkGroupSize;
      uvec3 local = gl_LocalInvocationID;
      bool agree = at == gl_WorkGroupID * gl_WorkGroupSize + local && id == local.x + 2 * local.y + 6 * local.z;
      o[at.x + size.x * (at.y + size.y * at.z)] += agree ? 1 : 2;
    })",
                             2, {.groups = "3,2,2"});
  EXPECT_EQ(results(script, 144), Words(144, 1));
}

TEST(LowerBuiltIns, SubgroupsAreConsecutiveInvocations) {
  const Script script = glsl(R"(void main() {
    if (id != 97) return;
    o[0] = gl_SubgroupID; o[1] = gl_SubgroupInvocationID; o[2] = gl_NumSubgroups;
    o[3] = gl_SubgroupEqMask.y; o[4] = gl_SubgroupLtMask.x; o[5] = gl_SubgroupLeMask.y;
    o[6] = gl_SubgroupGtMask.y; o[7] = gl_SubgroupGeMask.z; })",
                             130, {.subgroup_size = 64});
  EXPECT_THAT(results(script, 8), ElementsAre(1, 33, 3, 2, ~0U, 3, ~3U, 0));
  EXPECT_TRUE(Explored(script).names().uses_subgroups);
  EXPECT_FALSE(Explored(glsl("void main() { o[0] = id; }")).names().uses_subgroups);
}

TEST(LowerComputations, AMediumpValueMayBeNarrowedAsItIsLoaded) {
  const Explored explored(glsl(R"(void main() {
    mediump float near = 2049.0, far = 2100.0;
    o[0] = uint(near > 2048.0); o[1] = uint(far > 2048.0); })"));
  EXPECT_EQ(explored.values(0).at(0).error, operational::any_value);
  EXPECT_EQ(explored.values(1).at(0), operational::Scalar{1});
}

TEST(LowerComputations, LiteralsAndPointerResultsReachArithmetic) {
  EXPECT_THAT(
      results(
          glsl(
              "void main() { o[id] = subgroupClusteredAdd(id, 2) + 10 * subgroupExclusiveAdd(1); }",
              4),
          4),
      ElementsAre(1, 11, 25, 35));
  EXPECT_THAT(results(glsl(R"(void main() {
    float whole; int exponent; uint carry;
    o[0] = uint(4 * modf(2.75 + id, whole)); o[1] = uint(whole);
    frexp(8.0 + id, exponent); o[2] = exponent;
    uaddCarry(~id, 1, carry); o[3] = carry; })"),
                      4),
              ElementsAre(3, 2, 4, 1));
}

TEST(LowerConstants, SpecialisationSizesArraysAndWorkgroups) {
  const Script script = glsl(R"(
    layout(local_size_y_id = 1) in;
    layout(constant_id = 2) const int n = 1;
    const int m = n < 0 ? -n * 2 : n;
    shared uint a[m + int(gl_WorkGroupSize.y)];
    void main() { o[id] = a.length(); })",
                             1, {.specs = {"1=2", "2=-3"}});
  EXPECT_THAT(Explored(script).words(2), ElementsAre(8, 8));
  EXPECT_THAT(Explored(script).names().workgroup_size, ElementsAre(1, 2, 1));
}

TEST(LowerConstants, DecorationGroupsGiveLayouts) {
  const Script script = assembled({.decorations = R"(
    OpDecorate %group Offset 8
    %group = OpDecorationGroup
    OpGroupMemberDecorate %group %B 0
    OpDecorate %B Block
    OpDecorate %b DescriptorSet 0
    OpDecorate %b Binding 1)",
                                   .declarations = R"(
    %B = OpTypeStruct %uint
    %to_B = OpTypePointer StorageBuffer %B
    %b = OpVariable %to_B StorageBuffer)",
                                   .body = R"(
    %x = OpAccessChain %to_uint %b %c0
    OpStore %x %c5)"});
  EXPECT_THAT(Explored(script).words(3, 1), ElementsAre(0, 0, 5));
}

TEST(LowerNames, ARaceHasItsLinesPathAndType) {
  const Explored run(glsl(R"(struct Tile { uint sum; float flag; };
    layout(binding = 1) buffer State { uint count; Tile tiles[]; } state;
    void main() {
      state.tiles[2].flag = id;
    })",
                          2));
  ASSERT_EQ(run.fault(), "race on state.tiles[2].flag");
  EXPECT_EQ(run.names().line_of(run.outcomes.race->first.site.step), "t.comp:4");
  EXPECT_EQ(run.names().type_at(run.outcomes.race->first.address),
            (ScalarType{ScalarType::Kind::floating, 32}));
}

TEST(LowerRefusals, NameTheLineAndTheInstruction) {
  EXPECT_EQ(refusal(assembled(
                {.header = "OpCapability ShaderClockKHR\nOpExtension \"SPV_KHR_shader_clock\"",
                 .declarations = "%uvec2 = OpTypeVector %uint 2",
                 .body = "%now = OpReadClockKHR %uvec2 %c3"})),
            "t.spvasm:40: the model does not support OpReadClockKHR");
  EXPECT_THAT(
      refusal(assembled({.header = "OpExtension \"SPV_AMD_shader_trinary_minmax\"\n"
                                   "%amd = OpExtInstImport \"SPV_AMD_shader_trinary_minmax\"",
                         .body = "%x = OpExtInst %uint %amd UMid3AMD %c1 %c2 %c3"})),
      HasSubstr("SPV_AMD_shader_trinary_minmax UMid3AMD"));
  EXPECT_THAT(
      refusal(assembled(
          {.decorations = "OpDecorate %in BuiltIn FragDepth",
           .declarations = "%to_in = OpTypePointer Input %uint\n%in = OpVariable %to_in Input",
           .body = "%x = OpLoad %uint %in",
           .interface = "%in"})),
      HasSubstr("the built-in FragDepth"));
}

TEST(LowerRefusals, SpareWhatIsNeverReached) {
  const std::string text = R"(#extension GL_ARB_shader_clock : enable
    layout(constant_id = 0) const bool timed = false;
    void main() { o[0] = 1; if (timed) o[1] = clock2x32ARB().x; })";
  EXPECT_EQ(refusal(glsl(text)), "");
  EXPECT_THAT(refusal(glsl(text, 1, {.specs = {"0=1"}})), HasSubstr("t.comp:3: "));
}

}  // namespace
}  // namespace litmus::script::testing
