// NVK's rules, both ways: correct code passes, and fails once anything that it needs is gone.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "litmus/limits.h"
#include "tests/harness/nir/lower/bench.h"

namespace litmus::nir {
namespace {

Bench nvk_with(generators::Extent workgroups, generators::Extent size) {
  Bench bench;
  bench.machine = {find_driver("nvk"), "172", mesa_26_1, 32};
  bench.dispatch.workgroups = workgroups;
  bench.dispatch.workgroup_size = size;
  bench.dispatch.memories[0].words[0] = 9;
  return bench;
}

// The first invocation runs `first`, all run `between`, and the last runs `last`.
std::string in_turn(const Bench& bench, const std::string& first, const std::string& between,
                    const std::string& last) {
  return fmt::format(
      R"(
    32 %20 = @load_global_invocation_index
    32 %21 = load_const (0x{:08x})
    1 %22 = ieq %20, %0
    1 %23 = ieq %20, %21
    1 %24 = load_const (true)
    goto b1 if %22 else b2
    block b1:
    @store_global_nv (%1, %10) (base=0, access=none)
    {}
    goto b2
    block b2:
    {}
    goto b3 if %23 else b4
    block b3:
    {}
    32 %26 = @load_global_nv (%10, %24) (base=0, access=restrict)
    @store_global_nv (%26, %10) (base=8, access=none)
    goto b4
    block b4:
    goto b99)",
      bench.dispatch.workgroups.count() * bench.dispatch.workgroup_size.count() - 1, first, between,
      last);
}

const std::string release =
    "@barrier (execution_scope=NONE, memory_scope=DEVICE, mem_semantics=REL, mem_modes=ssbo)\n";
const std::string acquire = replaced(release, "REL", "ACQ");

// Word 3 is the flag as it was seen, and word 2 the message.
bool delivers(const Bench& bench, const std::string& before, const std::string& after) {
  const std::string body =
      in_turn(bench, before + "@store_global_nv (%1, %11) (base=0, access=coherent|atomic)", "",
              "32 %25 = @load_global_nv (%11, %24) (base=0, access=coherent|atomic)\n" + after +
                  "@store_global_nv (%25, %13) (base=0, access=none)");
  const Endings endings = bench.endings(body, 4);
  return endings.contains({1, 1, 1, 1}) && !endings.contains({1, 1, 9, 1});
}

TEST(Nvk, AMessageNeedsBothFencesAndTheirScope) {
  const Bench apart = nvk_with(2, 1);
  EXPECT_TRUE(delivers(apart, release, acquire));
  EXPECT_FALSE(delivers(apart, "", acquire));
  EXPECT_FALSE(delivers(apart, release, ""));
  for (const std::string scope : {"NONE", "SUBGROUP"}) {
    EXPECT_FALSE(delivers(apart, replaced(release, "DEVICE", scope), acquire)) << scope;
    EXPECT_FALSE(delivers(apart, release, replaced(acquire, "DEVICE", scope))) << scope;
  }
}

TEST(Nvk, ModesCountOnlyForTheReachOfWorkgroupScope) {
  const std::string narrow = replaced(release, "DEVICE", "WORKGROUP");
  const std::string shared = replaced(narrow, "ssbo", "shared");
  EXPECT_TRUE(delivers(nvk_with(2, 1), replaced(release, "ssbo", "shared"), release));
  EXPECT_TRUE(delivers(nvk_with(2, 1), narrow, narrow));
  EXPECT_FALSE(delivers(nvk_with(2, 1), shared, narrow));
  EXPECT_TRUE(delivers(nvk_with(1, 33), shared, shared));
}

const Endings delivered{{1, 0, 1}};

TEST(Nvk, AWorkgroupBarrierOrdersAllButAReorderableLoad) {
  const Bench bench = nvk_with(1, 33);
  const std::string body = in_turn(
      bench, "",
      "@barrier (execution_scope=WORKGROUP, memory_scope=NONE, mem_semantics=NONE, mem_modes=0)",
      "");
  EXPECT_EQ(bench.endings(body, 3), delivered);
  EXPECT_TRUE(bench.endings(replaced(body, "WORKGROUP", "NONE"), 3).contains({1, 0, 9}));
  EXPECT_TRUE(bench.run(replaced(body, "restrict", "reorderable")).race);
}

TEST(Nvk, OnlyAWarpMeetsWithNoExecutionScope) {
  const std::string converge = "32 %30 = @bar_set_nv\n@bar_sync_nv (%30, %30)";
  const Bench warp = nvk_with(1, 32);
  EXPECT_EQ(warp.endings(in_turn(warp, "", release, ""), 3), delivered);
  EXPECT_EQ(warp.endings(in_turn(warp, release, converge, acquire), 3), delivered);
  EXPECT_TRUE(warp.endings(in_turn(warp, "", converge, ""), 3).contains({1, 0, 9}));
  const Bench two = nvk_with(1, 33);
  EXPECT_TRUE(two.endings(in_turn(two, "", release, ""), 3).contains({1, 0, 9}));
}

TEST(Nvk, LanesMeetAfterALoopWhoseExitIsPrintedFirst) {
  const std::string body = R"(
    32 %20 = @load_sysval_nv (access=reorderable, base=0, divergent=1)
    goto b1
    block b1:
    32 %21 = phi b0: %0, b3: %22
    32 %22 = iadd %21, %1
    1 %23 = ieq %21, %20
    goto b2 if %23 else b3
    block b2:
    1 %24 = load_const (true)
    32 %25 = @ballot (%24)
    @store_global_nv (%25, %10) (base=0, access=none)
    goto b99
    block b3:
    goto b1)";
  EXPECT_EQ(nvk_with(1, 3).endings(body, 1), (Endings{{7}}));
}

TEST(Nvk, TheRootTableFollowsTheVersion) {
  Bench bench = nvk_with({1, 3, 1}, 1);
  bench.dispatch.push_constants.words = {10, 20};
  const std::string body = R"(
    64 %20 = @ldc_nv (%1, %0) (base=0, access=none)
    32 %21 = @ldc_nv (%0, %4) (base=1792, access=none)
    32 %22 = @ldc_nv (%0, %0) (base=16, access=none)
    32x2 %23 = vec2 %21, %22
    @store_global_nv (%23, %20) (base=0, access=none))";
  EXPECT_EQ(bench.endings(body, 2), (Endings{{20, 3}}));
  bench.machine.version = mesa_25_0;
  EXPECT_EQ(bench.endings(replaced(body, "1792", "40"), 2), (Endings{{20, 3}}));
  EXPECT_THAT(bench.refusal(replaced(body, "(%1, %0)", "(%2, %0)")), testing::HasSubstr("bank"));
  bench.header = "constants: 64\n";
  EXPECT_THROW(bench.lower(body), LimitExceeded);
}

TEST(Nvk, AUniformBufferIsReadThroughItsHandle) {
  Bench bench = nvk_with(1, 1);
  bench.dispatch.memories.push_back({.words = {5, 6, 7, 8}});
  bench.dispatch.bindings.push_back(
      {.memory = generators::MemoryId{1}, .number = 1, .kind = generators::Binding::Kind::uniform});
  EXPECT_EQ(bench.endings(R"(
    64 %20 = @ldc_nv (%0, %0) (base=40, access=none)
    1 %21 = load_const (true)
    64 %22 = @load_global_nv (%20, %21) (base=16, access=reorderable)
    32 %23 = @ldcx_nv (%22, %4) (base=4, access=none)
    @store_global_nv (%23, %10) (base=0, access=none))",
                          1),
            (Endings{{7}}));
}

TEST(Nvk, ATextureInstructionFindsItsHandleInABank) {
  Bench bench = nvk_with(1, 1);
  bench.dispatch.memories.push_back({.words = {5, 6, 7}});
  bench.dispatch.bindings.push_back({.memory = generators::MemoryId{1},
                                     .number = 1,
                                     .kind = generators::Binding::Kind::uniform_texel});
  EXPECT_EQ(bench.endings(R"(
    32x4 %20 = (uint32)txf %2 (backend1), 65552 (texture), backend_flags=0x406, Buf
    32x4 %21 = (int32)hdr_dim_nv %0 (backend1), 65552 (texture), 0 (sampler), backend_flags=0x2, 2D
    32x2 %22 = vec2 %20.x, %21.x
    @store_global_nv (%22, %10) (base=0, access=none))",
                          2),
            (Endings{{7, 3}}));
}

TEST(Nvk, TwoWordsAreOneAtomicInAModuleWithWideAtomics) {
  Bench bench = nvk_with(2, 1);
  const std::string body = replaced(in_turn(bench,
                                            "32x2 %30 = vec2 %1, %1\n@store_global_nv (%30, %10) "
                                            "(base=16, access=atomic, align_mul=8)",
                                            "", R"(
    32x2 %31 = @load_global_nv (%10, %24) (base=16, access=atomic, align_mul=8)
    32 %32 = ixor %31.x, %31.y
    @store_global_nv (%32, %11) (base=0, access=none))"),
                                    "(%26, %10)", "(%0, %10)");
  EXPECT_EQ(bench.endings(body, 2), (Endings{{1, 0}, {1, 1}}));
  // A header, and OpCapability Int64Atomics.
  bench.dispatch.spirv = {0x07230203, 0x10000, 0, 1, 0, 0x20011, 12};
  EXPECT_EQ(bench.endings(body, 2), (Endings{{1, 0}}));
}

}  // namespace
}  // namespace litmus::nir
