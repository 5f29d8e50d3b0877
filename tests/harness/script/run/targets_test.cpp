// Every kind of launch on every target that can take it, and a fault on each.
#include "harness/target_info.h"
#include "tests/harness/script/run/running.h"

namespace litmus::script {
namespace {

// There must be one that has the features, and the others must name what they lack.
void expect_devices_to_pass(const Script& script) {
  if (software_devices().empty()) GTEST_SKIP() << "no software Vulkan device is installed";
  int passed = 0;
  for (const harness::Target& device : software_devices()) {
    const TestResult result = run_on(device, script);
    EXPECT_THAT(result, ::testing::AnyOf(Passes(), Ends(Status::skip, "the device")))
        << device.environment.driver_version;
    if (result.status == Status::pass) ++passed;
  }
  EXPECT_GT(passed, 0);
}

void expect_all_to_pass(const Script& script) {
  EXPECT_THAT(run_on(harness::open_target({}), script), Passes());
  try {
    EXPECT_THAT(run_on(harness::open_target({.compiler = "mesa"}), script), Passes());
  } catch (const harness::Unavailable&) {
    ::testing::Test::RecordProperty("mesa", "not installed");
  }
  expect_devices_to_pass(script);
}

TEST(Targets, TakeSetsUniformsConstantsAndThreeDimensions) {
  expect_all_to_pass(script_from(
      R"(
    layout(local_size_x = 2, local_size_y = 3, local_size_z_id = 4) in;
    layout(set = 2, binding = 5) buffer Out { uint o[]; };
    layout(set = 0, binding = 1) uniform In { uint scale; };
    layout(set = 1, binding = 2, r32ui) uniform uimage2D image;
    layout(push_constant) uniform Push { uint unused, bias; };
    void main() {
      uvec3 at = gl_GlobalInvocationID, size = gl_NumWorkGroups * gl_WorkGroupSize;
      uint i = (at.z * size.y + at.y) * size.x + at.x;
      o[i] = i * scale + bias + o.length() + imageLoad(image, ivec2(1, 0)).x;
    })",
      {.groups = "1,2,2", .buffers = {"1=7", "1:2=0,90"}, .specs = {"4=2"}, .push = "0,100"}));
}

TEST(Targets, TakeOffsetsAndRanges) {
  expect_all_to_pass(script_from(R"(#!amber
SHADER compute measure GLSL
#version 450
layout(binding = 0) buffer B { uint b[]; };
void main() { b[1] = b[0] + b.length(); }
END
BUFFER b DATA_TYPE uint32 SIZE 100 SERIES_FROM 0 INC_BY 1
PIPELINE compute pipeline
  ATTACH measure
  BIND BUFFER b AS storage DESCRIPTOR_SET 0 BINDING 0 DESCRIPTOR_OFFSET 256 DESCRIPTOR_RANGE 12
END
RUN pipeline 1 1 1
EXPECT b IDX 260 EQ 67
)"));
}

TEST(Targets, FollowAndCopyDeviceAddresses) {
  expect_all_to_pass(script_from(R"(
    #extension GL_EXT_buffer_reference : require
    layout(buffer_reference) buffer Far { uint word[4]; };
    layout(binding = 0) buffer Table { Far stored, copy; };
    layout(push_constant) uniform Push { Far pushed; };
    void main() {
      stored.word[1] = 5;
      pushed.word[2] = stored.word[1] + 1;
      copy = pushed;
    })",
                                 {.groups = "1"}));
}

const std::string subgroups = R"(
    #extension GL_KHR_shader_subgroup_arithmetic : require
    #extension GL_KHR_shader_subgroup_ballot : require
    #extension GL_KHR_shader_subgroup_clustered : require
    #extension GL_KHR_shader_subgroup_shuffle : require
    #extension GL_KHR_shader_subgroup_shuffle_relative : require
    layout(local_size_x = 64) in;
    layout(binding = 0) buffer Out { uint o[]; };
)";

std::string computing(const std::string& expression) {
  return subgroups + "void main() { uint i = gl_GlobalInvocationID.x; o[i] = " + expression + "; }";
}

TEST(Targets, AreJudgedAtTheirOwnSubgroupSize) {
  expect_all_to_pass(
      script_from(computing("subgroupInclusiveAdd(i) + uint(subgroupAdd(float(i)) + "
                            "subgroupMax(-float(i))) + 1000 * gl_SubgroupSize")));
}

TEST(Targets, SkipASubgroupSizeThatTheyCannotGive) {
  const Script script = script_from(computing("subgroupAdd(i)"), {.subgroup_size = 64});
  EXPECT_THAT(run_on(harness::open_target({}), script), Ends(Status::skip, "subgroups of 64"));
  for (const harness::Target& device : software_devices()) {
    EXPECT_THAT(run_on(device, script), Ends(Status::skip, "subgroups of 64"));
  }
}

TEST(Devices, SkipAShaderThatIsWrongAtTheirSubgroupSize) {
  const Script script = script_from(subgroups + R"(
    shared uint two[2];
    void main() { if (subgroupElect()) two[gl_SubgroupID] = 1; })");
  for (const harness::Target& device : software_devices()) {
    EXPECT_THAT(run_on(device, script),
                Ends(Status::skip, "not right with this target's subgroups"));
  }
}

TEST(Devices, SkipSubgroupsThatAreFilledInAnotherOrder) {
  const auto swap_two_lanes = [](State& places) { std::swap(places[1], places[3]); };
  for (const harness::TargetOptions& options : software_device_options()) {
    EXPECT_THAT(run_on(tampered(options, {.after = swap_two_lanes}),
                       script_from(computing("subgroupAdd(i)"))),
                Ends(Status::skip, "does not fill subgroups"));
  }
}

TEST(Devices, TakeNarrowAndWideTypesInTheScalarLayout) {
  expect_devices_to_pass(script_from(R"(
    #extension GL_EXT_shader_explicit_arithmetic_types : require
    #extension GL_EXT_shader_atomic_int64 : require
    #extension GL_EXT_scalar_block_layout : require
    layout(local_size_x = 3) in;
    layout(binding = 0, scalar) buffer B {
      uint64_t total; double d[3]; vec3 v[3]; float16_t h[3]; int16_t s[3]; uint8_t b[3];
    };
    void main() {
      uint i = gl_LocalInvocationIndex;
      atomicAdd(total, 1ul << 40);
      d[i] = 1.0lf / (i + 2);
      v[i] = vec3(sin(float(i)), sqrt(i + 1.0), exp2(i * 0.3));
      h[i] = float16_t(i) * 0.3hf;
      s[i] = int16_t(-int(i));
      b[i] = uint8_t(i + 254);
    })",
                                     {.groups = "1"}));
}

TEST(Devices, TakeOtherImagesTexelBuffersAndArraysOfDescriptors) {
  const Script script = script_from(R"(
    layout(local_size_x = 2, local_size_y = 2) in;
    layout(binding = 0, rgba8) uniform image2D colours;
    layout(binding = 1, r32f) uniform image3D volume;
    layout(binding = 2, rgba16i) uniform iimage2DArray layers;
    layout(binding = 3, r32ui) uniform uimageBuffer texels;
    layout(binding = 4) buffer B { uint x; } blocks[2];
    void main() {
      ivec3 at = ivec3(gl_LocalInvocationID.xy, 1);
      imageStore(colours, at.xy, vec4(0.3, 0.5, at.xy));
      imageStore(volume, at, vec4(at.x + 0.5));
      imageStore(layers, at, ivec4(at, -7));
      imageAtomicAdd(texels, 3, 2u);
      atomicAdd(blocks[1].x, 1);
    })",
                                    {.groups = "1"});
  expect_devices_to_pass(script);
  EXPECT_EQ(run_on(harness::open_target({}), script).status, Status::skip);
}

TEST(Devices, FailWhenTheDriverChangesTheShader) {
  const Script script = script_from(reduction);
  const auto change_constant = [](generators::Dispatch& dispatch) {
    std::ranges::replace(dispatch.spirv, 1000, 999);
  };
  for (const harness::TargetOptions& options : software_device_options()) {
    const TestResult result = run_on(tampered(options, {.before = change_constant}), script);
    EXPECT_THAT(result, Ends(Status::fail, "sums[0] = 3015, where the model allows 3016"));
    EXPECT_EQ(result.finding.value().stage, Finding::Stage::execute);
  }
}

TEST(Devices, SayWhenWordsWereJudgedOneByOne) {
  if (software_devices().empty()) GTEST_SKIP() << "no software Vulkan device is installed";
  const Script tickets = script_from(R"(
    layout(binding = 0) buffer B { uint next; uint ticket[]; };
    void main() { ticket[gl_WorkGroupID.x] = atomicAdd(next, 1); })",
                                     {.groups = "11"});
  EXPECT_THAT(run_on(software_devices().front(), tickets), Ends(Status::pass, "judged one by one"));
}

TEST(Devices, NameTheFeatureThatTheyLack) {
  const Script script = script_from(R"(
    #extension GL_EXT_shader_atomic_float2 : require
    #extension GL_EXT_shader_explicit_arithmetic_types : require
    layout(binding = 0) buffer B { float16_t h; };
    void main() { atomicAdd(h, 1.0hf); })");
  for (const harness::Target& device : software_devices()) {
    EXPECT_THAT(run_on(device, script), Ends(Status::skip, "the device lacks s"));
  }
}

TEST(Interpreter, CatchesAMutant) {
  const Script script = script_from(R"(
    layout(local_size_x = 64) in;
    layout(binding = 0) buffer Out { uint seen; };
    shared uint message;
    void main() {
      if (gl_LocalInvocationIndex == 63) message = 3016;
      barrier();
      if (gl_LocalInvocationIndex == 0) seen = message;
    })",
                                    {.groups = "1"});
  EXPECT_THAT(run_on(harness::open_target({}), script), Passes());
  const TestResult result = run_on(harness::open_target({.mutant = "rendezvous_removed"}), script);
  EXPECT_THAT(result, Ends(Status::fail, "where the model allows 3016"));
  EXPECT_FALSE(result.trace.empty());
}

TEST(Interpreter, RunsTheBundledCompilersSubgroupsAndFloats) {
  for (const char* expression :
       {"i % 3 == 0 ? subgroupExclusiveMul(i | 1) : subgroupMin(i ^ 21)",
        "subgroupClusteredXor(i * i, 4) + subgroupInclusiveAnd(~i)",
        "uint(subgroupMax(-float(i)) + subgroupAdd(float(i)) + subgroupMin(float(i)))",
        "subgroupShuffle(i, i * 7 % 32) + 64 * subgroupShuffleXor(i, 5)",
        "(subgroupShuffleUp(i, 2) + 64 * subgroupShuffleDown(i, 1)) * (i % 32 - 2 < 29 ? 1 : 0)",
        "subgroupBallotExclusiveBitCount(subgroupBallot(i % 3 == 0)) + gl_SubgroupLeMask.x",
        "subgroupBallotFindLSB(gl_SubgroupGeMask) + 32 * subgroupBallotFindMSB(gl_SubgroupEqMask)",
        "uint(ceil(i * 0.25) + 64 * floor(i * 0.25) + 4 * fract(i * 0.25) + roundEven(i * 0.5))",
        "uint(clamp(float(i), 3.0, 9.0) + dot(vec2(i, 2), vec2(3, i)))"}) {
    const Script script = script_from(computing(expression), {.groups = "1"});
    EXPECT_THAT(run_on(harness::open_target({}), script), Passes()) << expression;
  }
}

TEST(Interpreter, RunsMesasFloatFunctionsAndSkipsItsScratchMemory) try {
  const harness::Target mesa = harness::open_target({.compiler = "mesa"});
  EXPECT_THAT(run_on(mesa, script_from(R"(
    layout(local_size_x = 32) in;
    layout(binding = 0) buffer Out { vec4 o[]; };
    void main() {
      float x = gl_GlobalInvocationID.x * 0.037;
      o[gl_GlobalInvocationID.x] = vec4(sqrt(x), inversesqrt(x + 1), exp(x), min(log(x + 0.5), 0.3));
    })")),
              Passes());
  const std::string large_array = R"(void main() {
      uint a[300], i = gl_GlobalInvocationID.x;
      for (uint k = 0; k < 300; ++k) a[k] = k * i;
      o[i] = a[o[i]];
    })";
  EXPECT_THAT(run_on(mesa, script_from(subgroups + large_array)),
              Ends(Status::skip, "scratch memory"));
} catch (const harness::Unavailable&) {
  GTEST_SKIP() << "Mesa is not installed";
}

TEST(Interpreter, NamesTheInstructionThatTheCompilerLacks) {
  EXPECT_THAT(run_on(harness::open_target({}), script_from(computing("uint(atan(float(i)))"))),
              Ends(Status::skip, "does not support GLSL.std.450 Atan"));
}

TEST(Interpreter, SaysHowToMakeALaunchSmaller) {
  const Script script = script_from(computing("i"), {.groups = "4000"});
  const TestResult result = run_on(harness::open_target({}), script);
  EXPECT_THAT(result, Ends(Status::error, "lower --groups"));
  EXPECT_THAT(result.reason, HasSubstr("--device"));
}

TEST(Interpreter, DoesNotAccuseLanesThatWaitForEachOther) {
  const Script script = script_from(R"(
    layout(local_size_x = 2) in;
    layout(binding = 0) buffer B { uint held; };
    void main() {
      while (atomicExchange(held, 1) != 0) {}
      atomicExchange(held, 0);
    })",
                                    {.groups = "1"});
  EXPECT_THAT(run_on(harness::open_target({}), script), Ends(Status::inconclusive, "progress"));
}

}  // namespace
}  // namespace litmus::script
