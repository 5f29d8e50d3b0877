#include <bit>

#include "tests/harness/script/lower/explored.h"

namespace litmus::script::testing {
namespace {

// Binding 1 holds the address of a buffer of these words.
Script with_device_address(Script script, const Words& words) {
  Buffer target{"target"};
  for (const std::uint32_t word : words) {
    for (unsigned byte = 0; byte < 4; ++byte) target.bytes.push_back(word >> 8 * byte);
  }
  for (const Binding& binding : script.runs[0].bindings) {
    if (binding.binding != 1) continue;
    script.buffers[index(binding.buffer)].pointers = {{0, BufferId(script.buffers.size())}};
  }
  script.buffers.push_back(target);
  return script;
}

TEST(LowerMemory, MatricesFollowTheirLayout) {
  const Script script = glsl(R"(
    layout(binding = 1) buffer M { layout(row_major) mat2x3 rows; mat2x3 columns; };
    void main() { o[0] = uint(rows[1][id + 2]); o[1] = uint(rows[id].y); columns = rows; })",
                             1, {.buffers = {"1=1.0,2.0,3.0,4.0,5.0,6.0,0,0,0,0,0,0,0,0,0,0"}});
  EXPECT_THAT(results(script, 2), ElementsAre(6, 3));
  std::vector<float> floats;
  for (const std::uint32_t word : results(script, 15, 1))
    floats.push_back(std::bit_cast<float>(word));
  EXPECT_THAT(floats, ElementsAre(1, 2, 3, 4, 5, 6, 0, 0, 1, 3, 5, 0, 2, 4, 6));
}

TEST(LowerMemory, NarrowAndWideScalarsTakeTheirOwnBytes) {
  EXPECT_THAT(results(glsl(R"(
    layout(binding = 1) buffer B { uint8_t b[4]; int16_t h[2]; uint64_t w; };
    void main() { b[id] = uint8_t(id + 1); if (id < 2) h[id] = int16_t(-1 - int(id)); if (id == 0) w = 0x500000006ul; })",
                           4),
                      4, 1),
              ElementsAre(0x04030201, 0xfffeffff, 6, 5));
}

TEST(LowerMemory, VariablesTakeDynamicIndices) {
  EXPECT_THAT(results(glsl(R"(
    struct S { uint a; uvec2 v[3]; };
    S s[2];
    const uint table[3] = uint[](4, 5, 6);
    void main() {
      for (uint i = 0; i < 6; ++i) s[i / 3].v[i % 3] = uvec2(i, 10 * i);
      s[id].a = table[id + 1];
      uvec3 v = uvec3(1, 2, 3);
      v[id] = 7;
      o[id] = s[id].v[2][id] + 100 * s[id].a + 1000 * (v + v)[1] + 100000 * gl_WorkGroupSize[id];
    })",
                           2),
                      2),
              ElementsAre(204502, 114650));
}

TEST(LowerMemory, AnIndexOutOfRangeNamesItsArray) {
  EXPECT_EQ(
      fault(glsl("shared uint a[2][3]; void main() { a[0][id] = 1; barrier(); o[id] = a[0][0]; }",
                 4)),
      "index 3 of a[0]");
  EXPECT_EQ(Explored(glsl("void main() { uint a[2] = uint[](1, 2); o[id] = a[id]; }", 3)).fault(),
            "index 2 of a");
}

TEST(LowerMemory, AWildIndexStaysInItsOwnVariable) {
  const std::string buffers = R"(
    struct Big { uint a[1024]; };
    layout(binding = 1) buffer B { uint count; uint data[]; };
    layout(binding = 2) buffer C { Big big[]; };)";
  EXPECT_EQ(fault(glsl(buffers + "void main() { data[id - 1] = 1; }")), "stray data[-1]");
  Script far = glsl(buffers + "void main() { big[id - (1 << 28)].a[0] = count; }");
  EXPECT_THAT(fault(far), ::testing::StartsWith("stray big[-"));
}

TEST(LowerMemory, AnAccessChainThatIsNotUsedIsNotChecked) {
  EXPECT_EQ(fault(assembled({.declarations = R"(
    %pair = OpTypeArray %uint %c2
    %to_pair = OpTypePointer Workgroup %pair
    %to_shared = OpTypePointer Workgroup %uint
    %a = OpVariable %to_pair Workgroup)",
                             .body = "%past = OpAccessChain %to_shared %a %c2"})),
            "");
}

TEST(LowerMemory, ABufferThatIsMeasuredHasAnElementForEachInvocation) {
  EXPECT_THAT(results(glsl("void main() { if (gl_GlobalInvocationID.x == 0) o[0] = o.length(); }",
                           4, {.groups = "3"}),
                      1),
              ElementsAre(12));
  EXPECT_EQ(fault(glsl("void main() { o[o.length()] = 1; }")), "stray o[1]");
}

TEST(LowerMemory, WorkgroupMemoryIsUnwrittenUnlessInitialised) {
  EXPECT_EQ(fault(glsl("shared uint a[2]; void main() { o[0] = a[1]; }")), "unwritten a[1]");
  EXPECT_THAT(results(glsl("shared uint a[2] = {}; void main() { o[0] = a[1] + 1; }"), 1),
              ElementsAre(1));
}

TEST(LowerMemory, WorkgroupBlocksAlias) {
  EXPECT_THAT(results(glsl(R"(
    shared A { uint words[2]; };
    shared B { uint16_t halves[4]; };
    void main() { words[id] = 0x20001 * (id + 1); barrier(); o[id] = halves[3 - id]; })",
                           2),
                      2),
              ElementsAre(4, 2));
}

TEST(LowerMemory, AnInitialisedBlockZeroesItsAliasesOrIsRefused) {
  const auto with_first_member_at = [](const std::string& offset) {
    return parse_script(R"(
      OpCapability Shader
      OpCapability WorkgroupMemoryExplicitLayoutKHR
      OpExtension "SPV_KHR_workgroup_memory_explicit_layout"
      OpMemoryModel Logical GLSL450
      OpEntryPoint GLCompute %main "main" %a %b
      OpExecutionMode %main LocalSize 1 1 1
      OpDecorate %A Block
      OpDecorate %B Block
      OpDecorate %a Aliased
      OpDecorate %b Aliased
      OpMemberDecorate %A 0 Offset 0
      OpMemberDecorate %B 0 Offset )" +
                            offset + R"(
      %void = OpTypeVoid
      %signature = OpTypeFunction %void
      %uint = OpTypeInt 32 0
      %A = OpTypeStruct %uint
      %B = OpTypeStruct %uint
      %to_A = OpTypePointer Workgroup %A
      %to_B = OpTypePointer Workgroup %B
      %null = OpConstantNull %B
      %a = OpVariable %to_A Workgroup
      %b = OpVariable %to_B Workgroup %null
      %main = OpFunction %void None %signature
      %entry = OpLabel
      %whole = OpLoad %A %a
      %x = OpCompositeExtract %uint %whole 0
      OpSelectionMerge %done None
      OpSwitch %x %other 0 %done
      %other = OpLabel
      OpUnreachable
      %done = OpLabel
      OpReturn
      OpFunctionEnd)",
                        "t.spvasm", {});
  };
  EXPECT_EQ(Explored(with_first_member_at("0")).fault(), "");
  EXPECT_THAT(Explored(with_first_member_at("4")).fault(), HasSubstr("unwritten"));
}

TEST(LowerMemory, ADescriptorIsOneReference) {
  const auto through = [](const std::string& binding) {
    Script script = glsl("layout(binding = " + binding + R"() buffer B { uvec2 pairs[]; };
      void main() { pairs[1] = uvec2(3, 4); o[0] = o[3]; })");
    for (Binding& each : script.runs[0].bindings) each.buffer = BufferId{0};
    return script;
  };
  EXPECT_THAT(results(through("0"), 1), ElementsAre(4));
  EXPECT_THAT(fault(through("1")), HasSubstr("race on "));
}

TEST(LowerMemory, PushConstantsAndUniformsAreRead) {
  EXPECT_THAT(results(glsl(R"(
    layout(push_constant) uniform P { uint p; uint q; };
    layout(binding = 1) uniform U { uint u[2]; };
    void main() { o[0] = q; o[1] = u[p]; })",
                           1, {.buffers = {"1=1,2,3,4,5"}, .push = "1,8"}),
                      2),
              ElementsAre(8, 5));
}

TEST(LowerMemory, ArraysOfDescriptorsAreSeparateBuffers) {
  const std::string buffers = "layout(binding = 1) buffer B { uint x; } b[2];";
  EXPECT_EQ(fault(glsl(buffers + "void main() { b[gl_WorkGroupID.x].x = 1; }", 1, {.groups = "2"})),
            "");
  EXPECT_EQ(fault(glsl(buffers + "void main() { b[gl_WorkGroupID.x + 1].x = 1; }", 2)),
            "race on b[1].x");
  EXPECT_EQ(fault(glsl(buffers + "void main() { b[gl_WorkGroupID.x].x = 1; }", 1, {.groups = "3"})),
            "index 2 of b");
}

TEST(LowerMemory, DeviceAddressesSurviveArithmetic) {
  const std::string types = R"(
    layout(buffer_reference, buffer_reference_align = 4) buffer Cell { uint x; };
    layout(binding = 1) buffer B { Cell first; };)";
  const auto script = [&](const std::string& body, unsigned invocations = 1) {
    return with_device_address(glsl(types + "void main() {" + body + "}", invocations), {5, 6, 7});
  };
  EXPECT_THAT(
      results(
          script("o[0] = first.x; o[1] = first[1].x; o[2] = Cell(uvec2(first) + uvec2(8, 0)).x;"),
          3),
      ElementsAre(5, 6, 7));
  EXPECT_EQ(fault(script("first.x = id;", 2)), "race on target.x");
  EXPECT_EQ(fault(script("o[0] = Cell(uint64_t(o[1])).x;")), "stray a null pointer");
  EXPECT_THAT(fault(script("o[0] = first[3].x;")), HasSubstr("stray target"));
}

TEST(LowerMemory, VariablePointersAreChosenSteppedAndCopied) {
  const Script script = assembled({.header = "OpCapability VariablePointers",
                                   .decorations = "OpDecorate %to_uint ArrayStride 4",
                                   .body = R"(
    %zero = OpLoad %uint %o0
    %yes = OpIEqual %bool %zero %c0
    %chosen = OpSelect %to_uint %yes %o1 %o0
    OpStore %chosen %c7
    %further = OpPtrAccessChain %to_uint %chosen %c2
    OpCopyMemory %further %o1)"});
  EXPECT_THAT(Explored(script).words(4), ElementsAre(0, 7, 0, 7));
}

TEST(LowerImages, TexelsAreWrittenReadAndUpdated) {
  EXPECT_THAT(results(glsl(R"(
    layout(binding = 1, r32ui) coherent uniform uimage2D image;
    void add(uint i) { imageAtomicAdd(image, ivec2(0, 1), i); }
    void main() {
      imageStore(image, ivec2(1, id), uvec4(id + 5));
      add(id + 1);
      memoryBarrierImage(); barrier();
      uvec4 texel = imageLoad(image, ivec2(1, 1 - id));
      o[id] = texel.x + 10 * texel.y + 100 * texel.w + 1000 * imageLoad(image, ivec2(0, 1)).x;
    })",
                           2),
                      2),
              ElementsAre(3106, 3105));
}

TEST(LowerImages, NormalisedComponentsAreConverted) {
  EXPECT_THAT(results(glsl(R"(
    layout(binding = 1, rgba8) uniform image1D image;
    void main() { imageStore(image, 0, vec4(1, 0, 2, -1)); })"),
                      1, 1),
              ElementsAre(0x00ff00ff));
}

TEST(LowerImages, FaultsNameTheTexelOrTheAxis) {
  const std::string image = "layout(binding = 1, r32ui) uniform uimage2D image;";
  EXPECT_EQ(fault(glsl(image + "void main() { imageStore(image, ivec2(1, 0), uvec4(id)); }", 2)),
            "race on image(1, 0)");
  EXPECT_THAT(
      fault(glsl(image +
                 "void main() { imageStore(image, ivec2(imageSize(image).x, 0), uvec4(1)); }")),
      HasSubstr("of image along x"));
}

TEST(LowerImages, TexelsLieRowByRowAndThenLayerByLayer) {
  Script script = glsl(R"(
    layout(binding = 1, r32ui) uniform uimage2DArray image;
    void main() { imageStore(image, ivec3(1, 0, 0), uvec4(1)); imageStore(image, imageSize(image) - ivec3(2, 2, 1), uvec4(2)); })");
  for (Buffer& buffer : script.buffers) {
    if (!buffer.image) continue;
    buffer.image->size = {2, 3, 2};
    buffer.bytes.resize(48);
  }
  EXPECT_THAT(results(script, 12, 1), ElementsAre(0, 1, 0, 0, 0, 0, 0, 0, 2, 0, 0, 0));
}

TEST(LowerImages, OnlyTexelBuffersAreFetched) {
  const auto fetching = [](const std::string& type, const std::string& arguments,
                           const LaunchOptions& options) {
    return glsl("layout(binding = 1) uniform " + type + " t; void main() { o[0] = texelFetch(t, " +
                    arguments + ").x; }",
                1, options);
  };
  EXPECT_THAT(results(fetching("usamplerBuffer", "0", {.buffers = {"1=6"}}), 1), ElementsAre(6));
  EXPECT_THAT(refusal(fetching("usampler1D", "0, 0", {})),
              HasSubstr("OpImageFetch on a sampled image"));
}

TEST(LowerImages, TexelBuffersAreReadAndWritten) {
  EXPECT_THAT(results(glsl(R"(
    layout(binding = 1, r32ui) uniform uimageBuffer texels;
    void main() { imageStore(texels, 1, uvec4(imageLoad(texels, 0).x + 1)); })",
                           1, {.buffers = {"1=4,0"}}),
                      2, 1),
              ElementsAre(4, 5));
}

}  // namespace
}  // namespace litmus::script::testing
