// Turnip's rules, both ways: correct code passes, and fails once anything that it needs is gone.
#include <gmock/gmock.h>

#include "tests/harness/nir/lower/bench.h"

namespace litmus::nir {
namespace {

Bench turnip_on(const std::string& gpu, generators::Extent workgroups, generators::Extent size) {
  Bench bench;
  bench.machine = {find_driver("turnip"), gpu, mesa_26_1, 64};
  bench.dispatch.workgroups = workgroups;
  bench.dispatch.workgroup_size = size;
  bench.dispatch.memories[0].words[0] = 9;
  return bench;
}

// Invocation 0 sends word 0 through the flag in word 1. Invocation 1 copies them to words 2 and 3.
const std::string message_passing = R"(
  32 %20 = @load_global_invocation_index
  32 %21 = @bindless_resource_ir3 (%0) (desc_set=0)
  1 %22 = ieq %20, %0
  if %22 {
    block b1:
    @store_ssbo (%1, %21, %0) (wrmask=x, access=none, offset_shift=2)
    @barrier (execution_scope=NONE, memory_scope=DEVICE, mem_semantics=REL, mem_modes=ssbo|global)
    @store_ssbo (%1, %21, %1) (wrmask=x, access=coherent|atomic, offset_shift=2)
  } else {
    block b2:
    32 %23 = @load_ssbo (%21, %1) (access=coherent|atomic, offset_shift=2)
    @barrier (execution_scope=NONE, memory_scope=DEVICE, mem_semantics=ACQ, mem_modes=global|ssbo)
    32 %24 = @load_ssbo (%21, %0) (access=restrict, offset_shift=2)
    32x2 %25 = vec2 %24, %23
    @store_ssbo (%25, %21, %2) (wrmask=xy, access=none, offset_shift=2)
  }
  block b3:)";

bool gets_through(const Bench& bench, const std::string& from = "", const std::string& to = "") {
  const Endings endings = bench.endings(replaced(message_passing, from, to), 4);
  return endings.contains({1, 1, 1, 1}) && !endings.contains({1, 1, 9, 1});
}

TEST(Turnip, AMessageNeedsBothFencesAndTheirModes) {
  for (const std::string gpu : {"630", "750"}) {
    const Bench bench = turnip_on(gpu, 2, 1);
    EXPECT_TRUE(gets_through(bench)) << gpu;
    EXPECT_FALSE(gets_through(bench, "=REL", "=AVAILABLE")) << gpu;
    EXPECT_FALSE(gets_through(bench, "=ACQ", "=VISIBLE")) << gpu;
    EXPECT_FALSE(gets_through(bench, "ssbo|global", "shared")) << gpu;
    EXPECT_FALSE(gets_through(bench, "global|ssbo", "image")) << gpu;
    EXPECT_FALSE(gets_through(bench, "restrict", "reorderable")) << gpu;
    EXPECT_TRUE(gets_through(bench, "coherent|atomic", "none")) << gpu;
    EXPECT_TRUE(gets_through(bench, "DEVICE, mem_semantics=REL", "SUBGROUP, mem_semantics=ACQ"))
        << gpu;
  }
}

TEST(Turnip, LaterGenerationsMustInvalidateToHearAnotherWorkgroup) {
  const std::pair<std::string, std::string> changes[] = {
      {"=ACQ", "=REL"},
      {"DEVICE, mem_semantics=ACQ", "WORKGROUP, mem_semantics=ACQ"},
      {"global|ssbo", "global"}};
  for (const auto& [from, to] : changes) {
    EXPECT_TRUE(gets_through(turnip_on("660", 2, 1), from, to)) << to;
    EXPECT_FALSE(gets_through(turnip_on("730", 2, 1), from, to)) << to;
    EXPECT_TRUE(gets_through(turnip_on("730", 1, 2), from, to)) << to;
  }
}

TEST(Turnip, AControlBarrierNeedsItsScopeAndSemantics) {
  Bench bench = turnip_on("630", 1, 65);
  bench.header = "shared_size: 4\n";
  const std::string body = R"(
    32 %20 = @load_local_invocation_index
    1 %21 = ieq %20, %0
    if %21 {
      block b1:
      @store_shared (%7, %0) (base=0, access=none, wrmask=x)
    } else {
      block b2:
    }
    block b3:
    @barrier (execution_scope=WORKGROUP, memory_scope=WORKGROUP, mem_semantics=ACQ|REL, mem_modes=shared)
    32 %22 = load_const (0x00000040)
    1 %23 = ieq %20, %22
    if %23 {
      block b4:
      32 %24 = @load_shared (%0) (base=0, access=none)
      @store_global (%24, %10) (wrmask=x, access=none)
    } else {
      block b5:
    }
    block b6:)";
  EXPECT_EQ(bench.endings(body, 1), (Endings{{7}}));
  EXPECT_NE(bench.endings(replaced(body, "=WORKGROUP", "=SUBGROUP"), 1), (Endings{{7}}));
  EXPECT_NE(bench.endings(replaced(body, "ACQ|REL", "NONE"), 1), (Endings{{7}}));
  EXPECT_NE(bench.endings(replaced(body, "=shared", "=ssbo"), 1), (Endings{{7}}));
}

TEST(Turnip, DescriptorsAndPushConstantsFollowTheGeneration) {
  const auto ending = [](const std::string& gpu, const std::string& slot, const std::string& base) {
    Bench bench = turnip_on(gpu, 1, 1);
    bench.dispatch.bindings = {{.offset = 32}, {.number = 3}};
    bench.dispatch.push_constants.words = {10, 20};
    return bench.endings("32 %20 = @bindless_resource_ir3 (" + slot + R"() (desc_set=0)
      32 %21 = @load_const_ir3 (%1) (base=)" +
                             base + R"()
      32 %22 = @get_ssbo_size (%20) (access=none)
      32x2 %23 = vec2 %21, %22
      @store_ssbo (%23, %20, %0) (wrmask=xy, access=none, offset_shift=2))",
                         2);
  };
  EXPECT_EQ(ending("630", "%1", "2016"), (Endings{{20, 16}}));
  EXPECT_EQ(ending("660", "%1", "2016"), (Endings{{20, 32}}));
  EXPECT_EQ(ending("740", "%2", "0"), (Endings{{20, 32}}));
}

}  // namespace
}  // namespace litmus::nir
