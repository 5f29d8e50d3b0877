#include "tests/compiler/pass_test.h"

namespace litmus::compiler {
namespace {

TEST(SplitAtomics, FencesBracketAnAcquireReleaseExchange) {
  EXPECT_PASS(split_atomics, R"(
    %old = rmw exchange device acquire release available visible buffer @flag[0], 1
    store @data[0], %old
  )",
              R"(
    barrier device release available buffer
    %old = rmw exchange device @flag[0], 1
    barrier device acquire visible buffer
    store @data[0], %old
  )");
}

TEST(SplitAtomics, AddsTheClassThatTheAtomicAccesses) {
  EXPECT_PASS(split_atomics, R"(
    store atomic workgroup release buffer @tile[0], 1
    %seen = load atomic queue_family acquire @image[0]
  )",
              R"(
    barrier workgroup release buffer shared
    store atomic workgroup @tile[0], 1
    %seen = load atomic queue_family @image[0]
    barrier queue_family acquire image
  )");
}

TEST(SplitAtomics, LeadsASequentialAtomicWithASequentialFence) {
  EXPECT_PASS(split_atomics, R"(
    store atomic device acquire release sequential @flag[0], 1
    %seen = load atomic device acquire release sequential @data[0]
  )",
              R"(
    barrier device acquire release sequential buffer
    store atomic device @flag[0], 1
    barrier device acquire release sequential buffer
    %seen = load atomic device @data[0]
    barrier device acquire buffer
  )");
}

TEST(SplitAtomics, AddsNoFenceThatWouldHideWeakBehaviour) {
  EXPECT_UNCHANGED(split_atomics, "%seen = load atomic device @flag[0]");
  EXPECT_PASS(split_atomics, "store atomic release buffer @flag[0], 1", "store atomic @flag[0], 1");
}

TEST(WidenBarriers, OrdersAnAtomicByTheClassesThatItNames) {
  EXPECT_PASS(widen_barriers, R"(
    barrier workgroup acquire shared
    barrier workgroup release shared
    store atomic device release shared @image[0], 1
    barrier workgroup release shared
    barrier workgroup acquire shared
    barrier workgroup release buffer
  )",
              R"(
    barrier workgroup acquire shared image
    barrier workgroup release shared
    store atomic device release shared @image[0], 1
    barrier workgroup release shared image
    barrier workgroup acquire shared
    barrier workgroup release buffer
  )");
}

TEST(WidenBarriers, IgnoresRelaxedAtomics) {
  EXPECT_UNCHANGED(widen_barriers, R"(
    store atomic device @image[0], 1
    barrier device release buffer
  )");
}

TEST(LowerAvailability, CoversOnlyNonPrivateAccessesOfTheClassOnTheRightSide) {
  EXPECT_PASS(lower_availability, R"(
    store non_private @data[0], 1
    store @data[4], 1
    store non_private @image[0], 1
    %early = load non_private @data[8]
    barrier workgroup acquire release available visible buffer
    store non_private @data[12], 1
    %late = load non_private @data[16]
  )",
              R"(
    store coherent device @data[0], 1
    store @data[4], 1
    store non_private @image[0], 1
    %early = load non_private @data[8]
    barrier workgroup acquire release available visible buffer
    store non_private @data[12], 1
    %late = load coherent device @data[16]
  )");
}

TEST(LowerAvailability, FollowsLoopsButDoesNotCrossToTheOtherArm) {
  const auto program = [](std::string_view in_loop) {
    return std::string(R"(
      %c = input local_index
      branch %c, b1, b2
    b1:
      %a = load )")
        .append(in_loop)
        .append(R"( @data[0]
      barrier device acquire release available visible buffer
      store )")
        .append(in_loop)
        .append(R"( @data[4], 1
      branch %a, b1, b3
    b2:
      store non_private @data[8], 1
      %b = load non_private @data[12]
      jump b3
    b3:
    )");
  };
  EXPECT_PASS(lower_availability, program("non_private"), program("coherent device"));
}

TEST(CombineBarriers, KeepsTheWiderOfEachScope) {
  EXPECT_PASS(combine_barriers, R"(
    barrier device release available buffer
    %between = input local_index
    barrier gather(workgroup)
    barrier workgroup acquire visible buffer
  )",
              R"(
    barrier gather(workgroup) device acquire release available visible buffer
    %between = input local_index
  )");
}

TEST(CombineBarriers, LeavesAChainLinkAnAccessAndUnlikeScopesAlone) {
  EXPECT_UNCHANGED(combine_barriers, R"(
    barrier workgroup acquire buffer
    barrier device release available buffer
    store @data[0], 1
    barrier device release shared
    barrier workgroup release buffer
  )");
}

constexpr std::string_view helper_writes = R"(
  %old = rmw add device @image[0], 1
  demote
  store @data[0], %old
)";

TEST(LowerHelperWrites, GuardsAtomics) {
  EXPECT_EQ(run_pass(lower_helper_writes, helper_writes, "fragment"), canonical(R"(
    %helper = is_helper
    branch %helper, b1, b2
  b1:
    jump b3(0)
  b2:
    %old = rmw add device @image[0], 1
    jump b3(%old)
  b3(%result):
    demote
    store @data[0], %result
  )"));
}

TEST(LowerHelperWrites, GuardsStoresUnderSampleShadingWithAFreshTest) {
  EXPECT_EQ(run_pass(lower_helper_writes, "demote\n store @data[0], 1", "fragment sample_shading"),
            canonical(R"(
    demote
    %helper = is_helper
    branch %helper, b1, b2
  b1:
    jump b3
  b2:
    store @data[0], 1
    jump b3
  b3:
  )"));
}

TEST(LowerHelperWrites, LeavesOtherStagesAlone) {
  EXPECT_UNCHANGED(lower_helper_writes, helper_writes);
}

TEST(PairSharedAccesses, PairsLoadsEarlyAndStoresLate) {
  EXPECT_PASS(pair_shared_accesses, R"(
    %a = load @tile[8]
    store @other[0], 1
    %b = load @tile[4]
    store @tile[0], %a
    store @data[0], 1
    store @tile[2048], %b
  )",
              R"(
    %a, %b = load_pair @tile[4] words(1, 0)
    store @other[0], 1
    store @data[0], 1
    store_pair @tile[0] words(0, 8) times_64, %a, %b
  )");
}

TEST(PairSharedAccesses, SeesNeighboursOfAnUnknownOffset) {
  EXPECT_PASS(pair_shared_accesses, R"(
    %i = input local_index
    %x = add %i, 8
    %a = load @tile[%x]
    %y = add %i, 4
    %b = load @tile[%y]
  )",
              R"(
    %i = input local_index
    %x = add %i, 8
    %low = add %i, 4
    %a, %b = load_pair @tile[%low] words(1, 0)
    %y = add %i, 4
  )");
}

TEST(PairSharedAccesses, StopsAtABarrierAStoreAnAtomicOrADistanceThatDoesNotFit) {
  for (const char* rest :
       {"barrier workgroup acquire shared\n %b = load @tile[4]",
        "store @tile[4], 1\n %b = load @tile[4]", "%b = load atomic workgroup @tile[4]",
        "%b = load @tile[1028]", "%b = load non_private @tile[4]", "%b = load @other[4]"}) {
    EXPECT_UNCHANGED(pair_shared_accesses, std::string("%a = load @tile[0]\n") + rest);
  }
}

TEST(FoldPairOffsets, FoldsWhatFitsAndDividesEvenly) {
  EXPECT_PASS(fold_pair_offsets, R"(
    store_pair @tile[1016] words(0, 1), 1, 2
    store_pair @tile[1020] words(0, 1), 1, 2
    store_pair @tile[1024] words(0, 64), 1, 2
    store_pair @tile[4] words(0, 4) times_64, 1, 2
    %i = input local_index
    %sum = add %i, 8
    %a, %b = load_pair @tile[%sum] words(1, 0)
  )",
              R"(
    store_pair @tile[0] words(254, 255), 1, 2
    store_pair @tile[1020] words(0, 1), 1, 2
    store_pair @tile[0] words(4, 5) times_64, 1, 2
    store_pair @tile[4] words(0, 4) times_64, 1, 2
    %i = input local_index
    %sum = add %i, 8
    %a, %b = load_pair @tile[%i] words(3, 2)
  )");
}

TEST(ScheduleLoads, RaisesALoadPastWhatItIsIndependentOf) {
  EXPECT_PASS(schedule_loads, R"(
    %i = input local_index
    %j = add %i, 1
    store_pair @tile[0] words(0, 1), 1, 2
    %a = load @data[%i]
  )",
              R"(
    %i = input local_index
    %a = load @data[%i]
    %j = add %i, 1
    store_pair @tile[0] words(0, 1), 1, 2
  )");
}

TEST(ScheduleLoads, RespectsPairsAliasesAtomicsAndBarriers) {
  for (const char* body : {"store_pair @tile[0] words(0, 1) times_64, 1, 2\n %a = load @tile[256]",
                           "store @tile[12], 1\n %a, %b = load_pair @tile[4] words(0, 2)",
                           "store @flag[0], 1\n %a = load @data[4]",
                           "store atomic device @data[0], 1\n %a = load atomic device @data[4]",
                           "barrier gather(workgroup)\n %a, %b = load_pair @tile[0] words(0, 1)"}) {
    EXPECT_UNCHANGED(schedule_loads, body);
  }
}

}  // namespace
}  // namespace litmus::compiler
