// Shaders as glslc makes them, optimised and not, run on the interpreter.
#include <algorithm>
#include <bit>
#include <functional>
#include <shaderc/shaderc.hpp>

#include "compiler/spirv/source.h"
#include "generators/shader/emit.h"
#include "tests/harness/compile/bundled/execute.h"
#include "tests/support/files.h"

namespace litmus::harness {
namespace {

using generators::Dispatch;
using generators::MemoryId;
using ::testing::ElementsAre;
using U = std::uint32_t;

class Glsl : public ::testing::TestWithParam<shaderc_optimization_level> {
 protected:
  // The shader writes its results to `o`.
  static Dispatch dispatch(const std::string& source, U results,
                           shaderc_shader_kind kind = shaderc_compute_shader) {
    static const shaderc::Compiler compiler;
    shaderc::CompileOptions options;
    options.SetTargetEnvironment(shaderc_target_env_vulkan, shaderc_env_version_vulkan_1_2);
    options.SetOptimizationLevel(GetParam());
    const auto module = compiler.CompileGlslToSpv(R"(#version 450
      #extension GL_KHR_memory_scope_semantics : require
      #extension GL_KHR_shader_subgroup_ballot : require
      #extension GL_KHR_shader_subgroup_vote : require
      #extension GL_EXT_buffer_reference2 : require
      #extension GL_EXT_demote_to_helper_invocation : require
      #extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
      layout(binding = 0) buffer Results { uint o[]; };
    )" + source,
                                                  kind, "test", options);
    EXPECT_EQ(module.GetErrorMessage(), "");
    return dispatch_of({module.begin(), module.end()}, {{Words(results)}});
  }

  static MemoryId add_memory(Dispatch& to, generators::Memory memory) {
    to.memories.push_back(std::move(memory));
    const auto number = static_cast<U>(to.bindings.size());
    to.bindings.push_back({static_cast<MemoryId>(to.memories.size() - 1), number});
    return to.bindings.back().memory;
  }

  // Eight lanes of one SIMD-group each compute `f` of their own index.
  static void expect_function(const std::string& source, const std::function<U(U)>& expected) {
    Words words(8);
    for (U lane = 0; lane < 8; ++lane) words[lane] = expected(lane);
    const std::string main = R"(
      layout(local_size_x = 8) in;
      void main() { o[gl_LocalInvocationIndex] = f(gl_LocalInvocationIndex); })";
    EXPECT_THAT(outcomes_of(dispatch(source + main, 8)), ElementsAre(words)) << source;
  }
};

INSTANTIATE_TEST_SUITE_P(Optimisation, Glsl,
                         ::testing::Values(shaderc_optimization_level_zero,
                                           shaderc_optimization_level_performance));

// One text is both the GLSL and the C++ that says what it should give.
#define EXPECT_SAME_AS_CPP(...)                                       \
  expect_function("uint f(uint i) {" #__VA_ARGS__ "}", [](U i) -> U { \
    using uint [[maybe_unused]] = U;                                  \
    __VA_ARGS__                                                       \
  })

TEST_P(Glsl, LoopsBreakContinueAndReturnEarly) {
  EXPECT_SAME_AS_CPP(uint sum = 0; for (uint a = 0; a < i; ++a) {
    if (a == 2) continue;
    for (uint b = 0;; ++b) {
      if (b > a) break;
      if (a + b == 10) return sum + 1000;
      sum += a * b + 1;
    }
  } return sum;);
  EXPECT_SAME_AS_CPP(uint a = 1; uint b = 2; do {
    uint t = a;
    a = b;
    b = t;
  } while (i-- > 0);
                     return a * 10 + b;);
}

TEST_P(Glsl, SwitchFallsThrough) {
  EXPECT_SAME_AS_CPP(uint r = 0; switch (i) {
    case 1:
    case 5: r = 7; break;
    case 3: return 300;
    default: r = i > 5 && i != 7 ? 1 : 2;
  } return r;);
  expect_function(
      "uint f(uint i) { uint r = 0; switch (i) { case 2: r += 1; case 4: r += 10; } return r; }",
      [](U i) { return i == 2   ? 11
                       : i == 4 ? 10
                                : 0; });
}

TEST_P(Glsl, Arithmetic) {
  EXPECT_SAME_AS_CPP(return (4000000000u - i) / (i + 3) + (i * 1234567u) % 1000u;);
  EXPECT_SAME_AS_CPP(int s = int(i) - 4; return uint((s * 25) / 7 + 100 / (2 * s + 1) + (s >> 1)););
  EXPECT_SAME_AS_CPP(int s = int(i) - 4;
                     return (~i << i ^ 0x80000000u >> i) + uint(s <= -1) + uint(i >= 3););
  EXPECT_SAME_AS_CPP(uint64_t w = uint64_t(0xfffffffdu) + i;
                     w = (w * w << i * 5) - uint64_t(int64_t(-int(i)));
                     return uint(w >> 29) + uint(int64_t(w) >> (i + 28)) + uint(w > uint64_t(7)););
  EXPECT_SAME_AS_CPP(float x = float(i) * 1.5f - 2.0f;
                     return uint(int(x)) + uint(x < 1.0f) + uint(x >= 4.0f););
}

TEST_P(Glsl, BuiltInFunctions) {
  expect_function(
      "uint f(uint i) { int s = int(i) - 4; return clamp(s, -2, 1) + abs(s) * 8 + sign(s) * 64 + "
      "min(i, 5u) * 512; }",
      [](U i) {
        const int s = static_cast<int>(i) - 4;
        return std::clamp(s, -2, 1) + std::abs(s) * 8 + std::clamp(s, -1, 1) * 64 +
               std::min(i, 5U) * 512;
      });
  expect_function(
      "uint f(uint i) { return findMSB(i) + 8 * findLSB(i + 1) + 64 * bitCount(i) + "
      "bitfieldReverse(i & 1); }",
      [](U i) {
        return std::bit_width(i) - 1 + 8 * std::countr_zero(i + 1) + 64 * std::popcount(i) +
               (i << 31);
      });
  expect_function(
      "uint f(uint i) { return bitfieldInsert(bitfieldExtract(0xabcdu, int(i), 8), 5u, 12, "
      "int(i)); }",
      [](U i) { return (0xabcdU >> i & 0xff) | (5 & ((1U << i) - 1)) << 12; });
}

TEST_P(Glsl, VectorsStructuresArraysAndCalls) {
  expect_function(R"(
    layout(constant_id = 0) const uint scale = 3;
    const uint twice = scale * 2;
    struct Pair { uvec2 v; uint a[3]; };
    uint calls = 0;
    void bump(inout Pair p, uint by) { p.v.yx += uvec2(by, 1); p.a[by % 3] = twice; ++calls; }
    uint f(uint i) {
      Pair p = Pair(uvec2(10, 20), uint[](1, 2, 3));
      bump(p, i);
      if (any(lessThan(p.v, uvec2(0, 24)))) bump(p, 0);
      return p.v[i & 1] * 100 + p.a[1] * 10 + calls;
    })",
                  [](U i) {
                    const U calls = i < 4 ? 2 : 1;
                    return (i % 2 == 0 ? 10 + calls : 20 + i) * 100 + (i % 3 == 1 ? 60 : 20) +
                           calls;
                  });
}

TEST_P(Glsl, BuiltInVariables) {
  Dispatch run = dispatch(R"(
    layout(local_size_x = 20, local_size_y = 2) in;
    void main() {
      if (gl_GlobalInvocationID != uvec3(35, 1, 0)) return;
      o[0] = gl_WorkGroupID.x + 10 * gl_NumWorkGroups.x + 100 * gl_LocalInvocationID.x;
      o[1] = gl_SubgroupID + 10 * gl_NumSubgroups + 100 * gl_SubgroupInvocationID;
      o[2] = gl_SubgroupSize + 100 * o.length();
    })",
                          3);
  run.workgroups = 2;
  EXPECT_THAT(outcomes_of(run), ElementsAre(Words{1521, 321, 332}));
}

TEST_P(Glsl, VotesSeeOnlyTheActiveLanes) {
  expect_function(R"(uint f(uint i) {
    if (i < 2) return 0;
    uint votes = uint(subgroupElect()) + 2 * uint(subgroupAll(i > 1)) + 4 * uint(subgroupAny(i < 2));
    return subgroupBallot(i != 5).x << 16 | subgroupBroadcastFirst(i) << 8 | subgroupBroadcast(i, 6) << 4 | votes;
  })",
                  [](U i) { return i < 2 ? 0 : 0xdc0262 + (i == 2 ? 1 : 0); });
}

TEST_P(Glsl, EveryAtomicOnBuffersAndWorkgroupMemory) {
  for (const std::string memory :
       {"layout(binding = 1) buffer B { uint u; int s; };", "shared uint u; shared int s;"}) {
    Dispatch run = dispatch(memory + R"(
      void main() {
        u = 12; s = -3;
        atomicAdd(u, 5); atomicAnd(u, 0x1d); atomicOr(u, 2); atomicXor(u, 1);
        o[0] = atomicMax(u, 0x80000000u);
        o[1] = atomicMin(u, 7);
        o[2] = atomicCompSwap(u, 6, 1) + atomicCompSwap(u, 7, 2) + atomicExchange(u, 9);
        o[3] = atomicMin(s, 4) + atomicMax(s, 4) + atomicLoad(s, gl_ScopeDevice, 0, 0);
      })",
                            4);
    add_memory(run, {Words(2)});
    EXPECT_THAT(outcomes_of(run), ElementsAre(Words{18, 0x80000000, 16, -2U})) << memory;
  }
}

TEST_P(Glsl, PhysicalBuffersAndPushConstants) {
  Dispatch run = dispatch(R"(
    layout(buffer_reference, buffer_reference_align = 4) buffer Word { uint value; };
    layout(push_constant) uniform Push { Word words[2]; };
    void main() {
      Word last = words[gl_LocalInvocationIndex + gl_NumWorkGroups.x] + 2;
      for (Word at = words[1]; uint64_t(at) <= uint64_t(last); at += 1) o[0] = o[0] * 10 + at.value;
      (words[0] + 1).value = (last - 1).value;
    })",
                          2);
  run.push_constants = {.words = Words(4),
                        .pointers = {{0, MemoryId{0}}, {2, add_memory(run, {{4, 5, 6}})}}};
  EXPECT_THAT(outcomes_of(run), ElementsAre(Words{456, 5}));
}

TEST_P(Glsl, ImageAtomicsFindTheTiledTexel) {
  Dispatch run = dispatch(R"(
    layout(binding = 1, r32ui) uniform uimage2D image;
    void main() {
      ivec2 at = ivec2(69, 66) + ivec2(gl_NumWorkGroups.xy);
      o[0] = imageAtomicAdd(image, at, 1u);
      o[1] = imageLoad(image, ivec2(70, 67)).x;
      imageStore(image, ivec2(3, 2), uvec4(8));
      o[2] = imageAtomicExchange(image, ivec2(3, 2), 9u);
    })",
                          3);
  Words texels(100 * 70);
  texels[67 * 100 + 70] = 41;
  run.probes.push_back(
      {add_memory(run, {texels, {100, static_cast<U>(texels.size() / 100)}}), 203});
  EXPECT_THAT(outcomes_of(run), ElementsAre(Words{41, 42, 8, 9}));
}

TEST_P(Glsl, ABarrierPublishesSharedAndCoherentMemory) {
  Dispatch run = dispatch(R"(
    layout(local_size_x = 64) in;
    layout(binding = 1) coherent buffer B { uint data; };
    shared uint tile[130];
    void main() {
      uint i = gl_LocalInvocationIndex;
      if (i == 1) { tile[i] = 1; tile[i + 1] = 2; tile[i + 128] = 3; data = 4; }
      memoryBarrier();
      barrier();
      if (i == 33) { o[0] = tile[i - 31] * 10 + tile[i - 32]; o[1] = tile[129]; o[2] = data; }
    })",
                          3);
  add_memory(run, {Words(1)});
  EXPECT_THAT(outcomes_of(run), ElementsAre(Words{21, 3, 4}));
}

TEST_P(Glsl, HelpersWriteNothingWithOrWithoutSampleShading) {
  for (const bool sample_shading : {false, true}) {
    Dispatch run = dispatch(R"(
      void main() {
        uint lane = uint(gl_FragCoord.x) + 2 * uint(gl_FragCoord.y);
        atomicAdd(o[4], 1);
        if (lane == 0) demote;
        if (lane == 1) discard;
        atomicAdd(o[4], 10);
        o[lane] = 1;
      })",
                            5, shaderc_fragment_shader);
    run.quad_coverage = {0b0111};
    run.sample_shading = sample_shading;
    EXPECT_THAT(outcomes_of(run), ElementsAre(Words{0, 0, 1, 0, 13}));
  }
}

TEST_P(Glsl, AStrayIndexFaults) {
  const Executable compiled = executable_of(dispatch("void main() { o[2] = 1; }", 2));
  EXPECT_TRUE(interpreter::explore(compiled.launch, compiled.probes).fault);
}

TEST_P(Glsl, WhatIsUnsupportedIsASkipThatNamesIt) {
  const auto compiled = BundledCompiler().compile(
      dispatch("void main() { o[0] = uint(double(o[0]) * 1.5lf); }", 1), Stages::checkpoints);
  ASSERT_FALSE(compiled);
  EXPECT_EQ(compiled.error().kind, Finding::Kind::unsupported);
  EXPECT_THAT(compiled.error().what, ::testing::HasSubstr("on 64-bit numbers"));
}

Words corpus_kernel(const std::string& name) {
  return compiler::SpirvSource(name, testing::read_file(testing::corpus() / "opencl" / name))
      .words();
}

TEST(CorpusKernels, AGlobalBarrierPublishesToAnotherSimdGroup) {
  SKIP_WITHOUT_CORPUS();
  Dispatch run = dispatch_of(corpus_kernel("global-barrier.spvasm"), {{{7}}, {{0}}});
  run.bindings = {{MemoryId{1}}, {MemoryId{0}, 1}};
  run.workgroup_size = 64;
  EXPECT_THAT(outcomes_of(run), ElementsAre(Words{1}));
}

TEST(CorpusKernels, AReaderThatSeesTheFlagReadsTheData) {
  SKIP_WITHOUT_CORPUS();
  Dispatch run = dispatch_of(corpus_kernel("release-acquire.spvasm"), {{{7}}, {{0}}, {{0}}});
  run.bindings = {{MemoryId{1}}, {MemoryId{2}, 1}, {MemoryId{0}, 2}};
  run.workgroups = 2;
  EXPECT_THAT(outcomes_of(run), ElementsAre(Words{1}, Words{7}));
}

}  // namespace
}  // namespace litmus::harness
