// RADV's rules, both ways: correct code passes, and fails once anything that it needs is gone.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <shaderc/shaderc.hpp>

#include "tests/harness/nir/lower/bench.h"

namespace litmus::nir {
namespace {

Bench radv_on(const std::string& gpu, generators::Extent workgroups, generators::Extent size) {
  Bench bench;
  bench.machine = {find_driver("radv"), gpu, mesa_26_1, 64, false};
  bench.dispatch.workgroups = workgroups;
  bench.dispatch.workgroup_size = size;
  return bench;
}

// The first invocation passes word 0 to the last, through the flag in word 1.
std::string radv_message(const Bench& bench, const std::string& scope, const std::string& access) {
  const std::uint64_t last =
      bench.dispatch.workgroups.count() * bench.dispatch.workgroup_size.count() - 1;
  return fmt::format(R"(
    32 %20 = @load_global_invocation_index
    32 %21 = load_const (0x{2:08x})
    1 %22 = ieq %20, %0
    1 %23 = ieq %20, %21
    if %22 {{
      block b1:
      @store_global_amd (%1, %10, %0) (base=0, access={1}, wrmask=x)
      @barrier (execution_scope=NONE, memory_scope={0}, mem_semantics=REL, mem_modes=ssbo|global)
      @store_global_amd (%1, %10, %0) (base=4, access=coherent|atomic, wrmask=x)
    }} else {{
      block b2:
    }}
    block b3:
    if %23 {{
      block b4:
      32 %24 = @load_global_amd (%10, %4) (base=0, access=atomic|coherent)
      @barrier (execution_scope=NONE, memory_scope={0}, mem_semantics=ACQ, mem_modes=global|ssbo)
      1 %25 = ieq %24, %1
      if %25 {{
        block b5:
        32 %26 = @load_global_amd (%10, %0) (access={1}, base=0)
        @store_global_amd (%26, %12, %0) (base=0, access=none, wrmask=x)
      }} else {{
        block b6:
      }}
      block b7:
    }} else {{
      block b8:
    }}
    block b9:)",
                     scope, access, last);
}

const Endings arrives_whole{{1, 1, 0}, {1, 1, 1}};

TEST(Radv, AMessageBetweenWorkgroupsNeedsEachPart) {
  const Bench bench = radv_on("navi21", 2, 1);
  const std::string whole = radv_message(bench, "DEVICE", "coherent");
  EXPECT_EQ(bench.endings(whole, 3), arrives_whole);
  const std::pair<std::string, std::string> faults[] = {
      {"=REL", "=NONE"},
      {"=ACQ", "=NONE"},
      {"=REL", "=ACQ"},
      {"DEVICE, mem_semantics=REL", "WORKGROUP, mem_semantics=REL"},
      {"DEVICE, mem_semantics=ACQ", "WORKGROUP, mem_semantics=ACQ"},
      {"ssbo|global", "shared"},
      {"global|ssbo", "image"},
      {"access=coherent, wrmask", "access=none, wrmask"},
      {"(access=coherent, base", "(access=none, base"},
      {"(access=coherent, base", "(access=coherent|reorderable, base"},
      {"coherent|atomic", "coherent"},
      {"coherent|atomic", "atomic"},
      {"atomic|coherent", "atomic"},
  };
  for (const auto& [from, to] : faults) {
    EXPECT_TRUE(bench.run(replaced(whole, from, to)).race) << from << " as " << to;
  }
  EXPECT_EQ(bench.endings(replaced(whole, "ssbo|global", "ssbo"), 3), arrives_whole);
}

TEST(Radv, SomeGenerationsWriteEveryStoreThrough) {
  const std::map<std::string, bool> writes_through{
      {"pitcairn", false}, {"bonaire", true},  {"polaris10", true}, {"renoir", true},
      {"navi10", false},   {"vangogh", false}, {"navi31", true},    {"gfx1201", false}};
  for (const auto& [gpu, expected] : writes_through) {
    const Bench bench = radv_on(gpu, 2, 1);
    const std::string whole = radv_message(bench, "DEVICE", "coherent");
    const std::string plain = replaced(whole, "access=coherent, wrmask", "access=none, wrmask");
    EXPECT_EQ(bench.endings(plain, 3) == arrives_whole, expected) << gpu;
    EXPECT_TRUE(bench.run(radv_message(bench, "DEVICE", "none")).race) << gpu;
  }
}

TEST(Radv, APlainAccessReachesTheWorkgroupOnlyOnOneComputeUnit) {
  const auto passes = [](const Bench& bench, const std::string& access = "none") {
    return bench.endings(radv_message(bench, "WORKGROUP", access), 3) == arrives_whole;
  };
  EXPECT_TRUE(passes(radv_on("navi21", 1, 64)));
  EXPECT_TRUE(passes(radv_on("vega10", 1, 65)));
  Bench two_waves = radv_on("navi21", 1, 65);
  EXPECT_FALSE(passes(two_waves));
  EXPECT_TRUE(passes(two_waves, "coherent"));
  EXPECT_TRUE(two_waves.run(radv_message(two_waves, "SUBGROUP", "coherent")).race);
  two_waves.header = "shared_size: 4\n";
  EXPECT_TRUE(passes(two_waves));
  two_waves.machine.version = mesa_25_0;
  EXPECT_FALSE(passes(two_waves));
}

TEST(Radv, BeforeTheAtomicFlagALostBarrierShowsAsAStaleValue) {
  Bench bench = radv_on("navi21", 2, 1);
  bench.machine.version = mesa_25_0;
  bench.dispatch.memories[0].words[0] = 9;
  std::string whole = radv_message(bench, "DEVICE", "coherent");
  whole = replaced(replaced(whole, "coherent|atomic", "coherent"), "atomic|coherent", "coherent");
  EXPECT_EQ(bench.endings(whole, 3), arrives_whole);
  EXPECT_THAT(bench.endings(replaced(whole, "=REL", "=NONE"), 3),
              testing::Contains(Words{1, 1, 9}));
}

TEST(Radv, PairedOffsetsCountElementsInEightBits) {
  Bench bench = radv_on("navi21", 1, 1);
  bench.header = "shared_size: 2048\n";
  const std::string body = R"(
    32x2 %20 = vec2 %5, %6
    @store_shared2_amd (%20, %4) (access=none, offset0=0, offset1=1, st64=1)
    32x2 %21 = @load_shared2_amd (%0) (access=none, offset0=65, offset1=1, st64=0)
    @store_global_amd (%21, %10, %0) (base=0, access=none, wrmask=xy))";
  EXPECT_EQ(bench.endings(body, 2), (Endings{{6, 5}}));
  EXPECT_EQ(bench.endings(replaced(body, "offset0=65", "offset0=257"), 2), (Endings{{5, 5}}));
  EXPECT_TRUE(bench.run(replaced(body, "offset0=65", "offset0=64")).unwritten);
}

std::vector<std::uint32_t> spirv_of(const std::string& statement) {
  const std::string source = R"(#version 450
    layout(set = 0, binding = 0) buffer Unused { uint unused; };
    layout(set = 1, binding = 0) buffer Out { uint words[]; };
    layout(push_constant) uniform Push { uint a, b, c; mat4 m; };
    void main() { )" + statement +
                             " }";
  const auto result = shaderc::Compiler().CompileGlslToSpv(source, shaderc_compute_shader, "test");
  return {result.begin(), result.end()};
}

// Each of two workgroups stores to its own word, and then stores to the other's or loads it.
TEST(Radv, AReleaseWaitsBeforeAStoreAndNothingWaitsBeforeALoad) {
  Bench bench = radv_on("navi21", 2, 1);
  bench.busy = Busy::few;
  bench.dispatch.spirv = spirv_of("atomicExchange(words[0], 1);");
  const std::string first = R"(
    32 %20 = @load_workgroup_index
    32 %21 = ishl %20, %2
    32 %22 = ixor %21, %4
    @store_global_amd (%2, %10, %21) (base=0, access=coherent|atomic)
    @barrier (execution_scope=NONE, memory_scope=DEVICE, mem_semantics=ACQ|REL, mem_modes=global)
  )";
  const std::string stores = first + "@store_global_amd (%1, %10, %22) (access=coherent|atomic)";
  const std::string loads = first + R"(
    32 %23 = @load_global_amd (%10, %22) (base=0, access=coherent|atomic)
    @store_global_amd (%23, %12, %21) (base=0, access=none))";
  EXPECT_EQ(bench.endings(stores, 2), (Endings{{1, 1}, {1, 2}, {2, 1}}));
  EXPECT_THAT(bench.endings(replaced(stores, "ACQ|REL", "ACQ"), 2), testing::Contains(Words{2, 2}));
  EXPECT_THAT(bench.endings(loads, 4), testing::Contains(Words{2, 2, 0, 0}));
}

TEST(Radv, ArgumentsAreThoseThatTheModuleReads) {
  Bench bench = radv_on("navi21", {1, 2, 1}, 1);
  bench.dispatch.bindings = {{.offset = 32}, {.set = 1}};
  bench.dispatch.push_constants.words = {10, 20, 30};
  const std::string body = R"(
    32 %20 = @load_scalar_arg_amd (base=1, arg_upper_bound_u32_amd=0)
    32 %21 = @load_scalar_arg_amd (base=2, arg_upper_bound_u32_amd=0)
    32 %22 = @load_scalar_arg_amd (base=3, arg_upper_bound_u32_amd=65535)
    32 %23 = load_const (0xffff8000)
    64 %24 = pack_64_2x32_split %20, %23
    32x4 %25 = @load_global_amd (%24, %0) (base=0, access=readonly|reorderable|smem-amd)
    32 %26 = ishl %22, %2
    @store_ssbo (%21, %25, %26) (wrmask=x, access=writeonly, offset_shift=0))";
  bench.dispatch.spirv = spirv_of("words[gl_WorkGroupID.y] = c;");
  EXPECT_EQ(bench.endings(body, 2), (Endings{{30, 30}}));
  bench.dispatch.spirv = spirv_of("words[gl_WorkGroupID.y] = b;");
  EXPECT_EQ(bench.endings(body, 2), (Endings{{20, 20}}));
  bench.dispatch.spirv = spirv_of("uvec3 id = gl_WorkGroupID; uint dead = a; words[id.y] = b;");
  EXPECT_EQ(bench.endings(body, 2), (Endings{{20, 20}}));
  bench.dispatch.spirv = spirv_of(
      "const uint k = 1; uint i = k; words[gl_WorkGroupID.y] = c; if (i == 0) words[0] = a;");
  EXPECT_EQ(bench.endings(body, 2), (Endings{{30, 30}}));
  bench.dispatch.push_constants.words.resize(20, 40);
  bench.dispatch.spirv = spirv_of("words[gl_WorkGroupID.y] = uint((m[1] * m[1]).x);");
  EXPECT_EQ(bench.endings(body, 2), (Endings{{40, 40}}));
  bench.dispatch.spirv = spirv_of("words[gl_WorkGroupID.y] = min(a, 0) + c;");
  EXPECT_THROW(bench.lower(body), LimitExceeded);
}

TEST(Radv, PushConstantsThatDoNotAllFitMustEndWhereThePointerTakesOver) {
  Bench bench = radv_on("navi21", 1, 1);
  bench.dispatch.bindings = {{.set = 1}};
  for (std::uint32_t word = 0; word < 20; ++word)
    bench.dispatch.push_constants.words.push_back(word);
  bench.dispatch.spirv = spirv_of("words[0] = uint(length(m * vec4(words[1])));");
  const std::string body = R"(
    32 %20 = @load_scalar_arg_amd (base=2, arg_upper_bound_u32_amd=0)
    32 %21 = @load_scalar_arg_amd (base=10, arg_upper_bound_u32_amd=0)
    32 %22 = load_const (0xffff8000)
    64 %23 = pack_64_2x32_split %20, %22
    32 %24 = @load_global_amd (%23, %0) (base=48, access=readonly|reorderable|smem-amd)
    @store_global_amd (%21, %10, %0) (base=0, access=none, wrmask=x)
    @store_global_amd (%24, %11, %0) (base=0, access=none, wrmask=x))";
  EXPECT_EQ(bench.endings(body, 2), (Endings{{11, 12}}));
  EXPECT_THROW(bench.lower(replaced(body, "base=48", "base=56")), LimitExceeded);
  // With three rows of the four, the eighth word is the third of the second column.
  bench.dispatch.spirv = spirv_of("words[a] = b + uint(length((m * vec4(words[1])).xyz));");
  EXPECT_EQ(bench.endings(body, 2), (Endings{{10, 12}}));
}

TEST(Radv, ConstantDataIsZeroPastItsRangeAndNeverGuessed) {
  Bench bench = radv_on("navi21", 1, 1);
  const std::string body = R"(
    32x2 %20 = @load_constant (%4) (base=4, range=8, access=none)
    @store_global_amd (%20, %10, %0) (base=0, access=none, wrmask=xy))";
  bench.header = "constant_data: 00000001 00000002 0000001f 00000004\nconstants: 16\n";
  EXPECT_EQ(bench.endings(body, 2), (Endings{{31, 0}}));
  bench.header = "constants: 16\n";
  EXPECT_THROW(bench.lower(body), LimitExceeded);
}

TEST(Radv, ABufferLoadWithAFormatFetchesATexel) {
  Bench bench = radv_on("navi21", 1, 1);
  bench.dispatch.memories.push_back({.words = {5, 6, 7}});
  bench.dispatch.bindings.push_back({.memory = generators::MemoryId{1},
                                     .number = 1,
                                     .kind = generators::Binding::Kind::uniform_texel});
  const std::string body = R"(
    32x4 %20 = vec4 %1, %0, %3, %0
    32 %21 = @load_buffer_amd (%20, %0, %0, %2) (base=0, access=reorderable|uses-format-amd)
    @store_global_amd (%21, %10, %0) (base=0, access=none, wrmask=x))";
  EXPECT_EQ(bench.endings(body, 1), (Endings{{7}}));
  EXPECT_THAT(bench.refusal(replaced(body, "|uses-format-amd", "")),
              testing::HasSubstr("unknown form"));
}

TEST(Radv, TheOldestChipsNameTheScratchRingForAnEmptyBuffer) {
  const std::string body = "32x2 %20 = @load_scalar_arg_amd (base=0, arg_upper_bound_u32_amd=0)";
  EXPECT_EQ(radv_on("pitcairn", 1, 1).refusal(body), "");
  EXPECT_THAT(radv_on("navi21", 1, 1).refusal(body), testing::HasSubstr("unknown argument"));
}

}  // namespace
}  // namespace litmus::nir
