#include <gmock/gmock.h>

#include "harness/nir/drivers/rules.h"
#include "tests/harness/nir/lower/bench.h"

namespace litmus::nir {
namespace {

using testing::AllOf;
using testing::HasSubstr;

TEST(LowerNir, PhisOfALoopChangeAtOnce) {
  const std::string body = R"(
    loop {
      block b1:
      32 %20 = phi b0: %1, b4: %21
      32 %21 = phi b0: %2, b4: %20
      32 %22 = phi b0: %0, b4: %24
      1 %23 = ieq %22, %3
      if %23 {
        block b2:
        break
      } else {
        block b3:
      }
      block b4:
      32 %24 = iadd %22, %1
    }
    block b5:
    32x3 %25 = vec3 %20, %21, %22
    @store_global (%25, %10) (wrmask=xyz, access=none))";
  EXPECT_EQ(Bench().endings(body, 3), (Endings{{2, 1, 3}}));
}

// Lane 0 continues early on each lap, and must not meet lane 1 a lap ahead of it.
TEST(LowerNir, LanesThatContinueWaitForTheRestOfTheLap) {
  Bench bench;
  bench.dispatch.workgroup_size = 2;
  const std::string body = R"(
    32 %20 = @load_subgroup_invocation
    loop {
      block b1:
      32 %21 = phi b0: %0, b5: %23, b7: %23
      1 %22 = ieq %21, %2
      32 %23 = iadd %21, %1
      if %22 {
        block b2:
        break
      } else {
        block b3:
      }
      block b4:
      32 %24 = @reduce (%1) (reduction_op=iadd, cluster_size=0)
      32 %25 = @global_atomic (%10, %24) (atomic_op=iadd)
      1 %26 = ieq %20, %0
      if %26 {
        block b5:
        continue
      } else {
        block b6:
      }
      block b7:
      32 %27 = @global_atomic (%11, %1) (atomic_op=iadd)
    }
    block b8:)";
  EXPECT_EQ(bench.endings(body, 2), (Endings{{8, 2}}));
}

TEST(LowerNir, ABarrierMetOnDifferentLapsDiverges) {
  Bench bench;
  bench.dispatch.workgroup_size = 2;
  const std::string body = R"(
    32 %20 = @load_local_invocation_index
    loop {
      block b1:
      32 %21 = phi b0: %0, b4: %23
      1 %22 = ieq %21, %20
      if %22 {
        block b2:
        @barrier (execution_scope=WORKGROUP, memory_scope=NONE, mem_semantics=NONE, mem_modes=0)
        break
      } else {
        block b3:
      }
      block b4:
      32 %23 = iadd %21, %1
    }
    block b5:)";
  EXPECT_TRUE(bench.run(body).divergence);
  EXPECT_FALSE(bench.run(replaced(body, "%21, %20", "%21, %1")).has_fault());
}

TEST(LowerNir, GivesEachAxisOfTheIds) {
  Bench bench;
  bench.dispatch.workgroups = {1, 2, 2};
  bench.dispatch.workgroup_size = {3, 2, 1};
  const std::string body = R"(
    32x3 %20 = @load_global_invocation_id
    32 %21 = @global_atomic (%10, %20.x) (atomic_op=iadd)
    32 %22 = @global_atomic (%11, %20.y) (atomic_op=iadd)
    32 %23 = @global_atomic (%12, %20.z) (atomic_op=iadd))";
  EXPECT_EQ(bench.endings(body, 3), (Endings{{24, 36, 12}}));
}

TEST(LowerNir, AccessesHaveEveryWidthAndHonourTheirMask) {
  Bench bench;
  bench.dispatch.memories[0].words[0] = 0x44332211;
  const std::string body = R"(
    8x4 %20 = @load_global (%10) (access=none)
    @store_global (%20, %11) (wrmask=yw, access=none)
    64 %21 = @load_global (%10) (access=none)
    @store_global (%21, %12) (wrmask=x, access=none))";
  EXPECT_EQ(bench.endings(body, 4), (Endings{{0x44332211, 0x44002200, 0x44332211, 0x44002200}}));
}

TEST(LowerNir, AnUnusedComponentOfALoadDoesNotRace) {
  Bench bench;
  bench.dispatch.workgroups = 2;
  const std::string body = R"(
    32 %20 = @load_workgroup_index
    1 %21 = ieq %20, %0
    if %21 {
      block b1:
      @store_global (%1, %11) (wrmask=x, access=none)
    } else {
      block b2:
      32x2 %22 = @load_global (%10) (access=none)
      32 %23 = mov %22.x
      @store_global (%23, %12) (wrmask=x, access=none)
    }
    block b3:)";
  EXPECT_FALSE(bench.run(body).has_fault());
  EXPECT_TRUE(bench.run(replaced(body, "%22.x", "%22.y")).race);
}

// Lane 0 of the first workgroup publishes for both lanes, as nir_opt_uniform_atomics leaves it.
TEST(LowerNir, AnElectedLaneReleasesForItsSubgroup) {
  Bench bench;
  bench.dispatch.workgroups = bench.dispatch.workgroup_size = 2;
  const std::string body = R"(
    32 %20 = @load_global_invocation_index
    1 %21 = ult %20, %2
    if %21 {
      block b1:
      1 %22 = ieq %20, %0
      64 %23 = bcsel %22, %11, %12
      @store_global (%5, %23) (access=coherent)
      @barrier (execution_scope=NONE, memory_scope=DEVICE, mem_semantics=REL, mem_modes=global)
      1 %24 = @elect
      if %24 {
        block b2:
        32 %25 = @global_atomic (%10, %2) (atomic_op=iadd)
      } else {
        block b3:
      }
      block b4:
    } else {
      block b5:
      loop {
        block b6:
        32 %26 = @load_global (%10) (access=coherent|atomic)
        1 %27 = ieq %26, %2
        if %27 {
          block b7:
          break
        } else {
          block b8:
        }
        block b9:
      }
      block b10:
      @barrier (execution_scope=NONE, memory_scope=DEVICE, mem_semantics=ACQ, mem_modes=global)
      32 %28 = @load_global (%12) (access=coherent)
      32 %29 = @global_atomic (%13, %28) (atomic_op=iadd)
    }
    block b11:)";
  EXPECT_EQ(bench.endings(body, 4), (Endings{{2, 5, 5, 10}}));
  EXPECT_TRUE(bench.run(replaced(body, "=REL", "=NONE")).race);
}

TEST(LowerNir, PushConstantsFoldAway) {
  Bench bench;
  bench.dispatch.push_constants.words = {5, 6, 7};
  const std::string body = R"(
    32 %20 = @load_push_constant (%4) (base=4, range=12)
    @store_global (%20, %10) (wrmask=x, access=none))";
  EXPECT_EQ(bench.endings(body, 1), Endings{{7}});
  EXPECT_EQ(bench.lower(body).workload.dispatches[0].code.steps.size(), 2U);
}

TEST(LowerNir, ScratchIsEachInvocationsOwnAndSharedMemoryHasItsSize) {
  Bench bench;
  bench.dispatch.workgroup_size = 3;
  bench.header = "scratch: 8\nshared_size: 16\n";
  const std::string body = R"(
    32 %20 = @load_local_invocation_index
    @store_scratch (%20, %4) (wrmask=x)
    32 %21 = @load_scratch (%4)
    32 %22 = @global_atomic (%10, %21) (atomic_op=iadd))";
  EXPECT_EQ(bench.endings(body, 1), Endings{{3}});
  EXPECT_TRUE(
      bench.run(body + "\n@store_shared (%1, %4) (base=12, wrmask=x, access=atomic)").stray);
  EXPECT_FALSE(bench.run(body + "\n@store_shared (%1, %4) (base=0, access=atomic)").has_fault());
}

TEST(LowerNir, HelpersWriteNothingFromTheStartOrFromADemote) {
  Bench bench;
  bench.dispatch.stage = ShaderStage::fragment;
  bench.dispatch.workgroups = 2;
  bench.dispatch.quad_coverage = {0b0111, 0b1111};
  const std::string body = R"(
    32 %20 = @global_atomic (%10, %1) (atomic_op=iadd)
    32x4 %21 = @load_frag_coord
    32 %22 = f2u32 %21.x
    1 %23 = ieq %22, %3
    1 %24 = @is_helper_invocation
    @demote_if (%23)
    32 %25 = b2i32 %24
    32 %26 = @reduce (%25) (reduction_op=iadd, cluster_size=0)
    32 %27 = iadd %26, %1
    32 %28 = @global_atomic (%11, %27) (atomic_op=iadd)
    1 %29 = ieq %22, %0
    @terminate_if (%29)
    32 %30 = @global_atomic (%12, %1) (atomic_op=iadd))";
  EXPECT_EQ(bench.endings(body, 3), (Endings{{7, 3 * 2 + 2 * 1, 3}}));
}

// An image's handle is its binding's index.
struct PlainHandles : Rules {
  using Rules::Rules;
  std::optional<Register> image(const Value& handle) override { return handle.components[0]; }
};

TEST(LowerNir, TexelsLieInRowsAndHaveBounds) {
  const Driver driver{.rules = [](Builder& builder) -> std::unique_ptr<Rules> {
    return std::make_unique<PlainHandles>(builder);
  }};
  Bench bench;
  bench.machine.driver = &driver;
  bench.dispatch.memories.push_back({.words = {10, 11, 12, 13, 14, 15}, .image = {3, 2}});
  bench.dispatch.bindings.push_back({.memory = generators::MemoryId{1}, .number = 1});
  const std::string body = R"(
    32x4 %20 = vec4 %2, %1, %0, %0
    32 %21 = @bindless_image_atomic (%1, %20, %0, %5) (image_dim=2D, image_array=false, format=r32_uint, access=none, atomic_op=iadd)
    32x4 %22 = @bindless_image_load (%1, %20, %0, %0) (image_dim=2D, image_array=false, format=r32_uint, access=none, dest_type=uint32)
    @store_global (%22, %10) (wrmask=xyzw, access=none))";
  EXPECT_EQ(bench.endings(body, 4), (Endings{{20, 0, 0, 1}}));
  EXPECT_TRUE(bench.run(replaced(body, "%2, %1", "%3, %0")).stray);
  EXPECT_THAT(bench.refusal(replaced(body, "(%1, %20", "(%0, %20")), HasSubstr("bound image"));
}

TEST(LowerNir, RefusesWorkgroupsOfAnotherSizeThanTheDispatchs) {
  Bench bench;
  bench.dispatch.workgroup_size = {4, 2, 1};
  bench.header = "workgroup_size: 4, 2, 1\n";
  EXPECT_EQ(bench.refusal(""), "");
  bench.header = "workgroup_size: 8, 1, 1\n";
  EXPECT_THAT(bench.refusal(""), HasSubstr("workgroup_size: 8, 1, 1"));
}

TEST(LowerNir, RefusesWhatItDoesNotKnowAndQuotesIt) {
  const std::string barrier = "@barrier (execution_scope=NONE, memory_scope=DEVICE, ";
  const std::pair<std::string, std::string> cases[] = {
      {"@flush_everything", "unknown intrinsic"},
      {"32 %20 = frobnicate %1", "unknown operation"},
      {"@store_global (%1, %10) (access=coherent|posted)", "unknown access flag `posted`"},
      {"@store_global (%1, %10) (access=none, cache=2)", "unknown attribute `cache`"},
      {"32 %20 = @global_atomic (%10, %1) (atomic_op=nand)", "unknown atomic operation"},
      {barrier + "mem_semantics=REL, mem_modes=tile)", "unknown memory mode `tile`"},
      {barrier + "mem_semantics=SEQ, mem_modes=ssbo)", "unknown semantics `SEQ`"},
      {"32 %20 = @reduce (%1) (reduction_op=iadd, cluster_size=0, skip=1)", "attribute `skip`"},
      {"32 %20 = iadd %1, %15", "nothing before it defines"},
      {"32 %20 = mov %1.z", "swizzle"},
      {"32 %20 = @load_ssbo (%0, %0) (access=none)", "buffer handle"},
  };
  for (const auto& [line, reason] : cases) {
    EXPECT_THAT(Bench().refusal(line), AllOf(HasSubstr(reason), HasSubstr(line)));
  }
}

}  // namespace
}  // namespace litmus::nir
