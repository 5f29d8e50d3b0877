#include "compiler/errors.h"
#include "tests/compiler/pass_test.h"

namespace litmus::compiler {
namespace {

TEST(InlineCalls, CopiesNestedBodiesAndKeepsTheirLastStore) {
  EXPECT_PASS(inline_calls, R"(
  function main
    %r = call outer 7
    store @data[0], %r
  function outer
  b0(%x):
    call inner
    return %x
  function inner
    store @tile[0], 1
  )",
              R"(
    jump b1(7)
  b1(%x):
    jump b2
  b2:
    store @tile[0], 1
    jump b3
  b3:
    jump b4(%x)
  b4(%r):
    store @data[0], %r
  )");
}

TEST(InlineCalls, RefusesRecursion) {
  Shader shader = shader_of("function main\n call f\n function f\n call f");
  EXPECT_THROW(inline_calls(shader), InvalidSpirv);
}

TEST(SimplifyBlocks, TakesConstantBranchesAndJoinsWhatIsLeft) {
  EXPECT_PASS(simplify_blocks, R"(
    branch 0, b1, b2
  b1:
    store @data[0], 1
    jump b3(1)
  b2:
    jump b3(2)
  b3(%x):
    store @data[4], %x
  )",
              "store @data[4], 2");
}

TEST(SimplifyBlocks, TurnsAnEmptyDiamondIntoASelect) {
  EXPECT_PASS(simplify_blocks, R"(
    %c = input local_index
    branch %c, b1, b2
  b1:
    jump b3(1)
  b2:
    jump b3(2)
  b3(%x):
    store @data[0], %x
  )",
              R"(
    %c = input local_index
    %x = select %c, 1, 2
    store @data[0], %x
  )");
}

TEST(SimplifyBlocks, KeepsNestedLoopsApart) {
  EXPECT_UNCHANGED(simplify_blocks, R"(
    jump b1
  b1:
    jump b2
  b2:
    %seen = load atomic device @flag[0]
    branch %seen, b3, b2
  b3:
    barrier gather(workgroup)
    jump b1
  )");
}

TEST(PromoteLocals, GivesALoopAParameterForWhatItStores) {
  EXPECT_PASS(promote_locals, R"(
    store @local[0], 5
    store @local[4], 6
    jump b1
  b1:
    %count = load @local[0]
    %less = sub %count, 1
    store @local[0], %less
    branch %less, b1, b2
  b2:
    %kept = load @local[4]
    store @data[0], %kept
  )",
              R"(
    jump b1(5)
  b1(%count):
    %less = sub %count, 1
    branch %less, b1(%less), b2
  b2:
    store @data[0], 6
  )");
}

TEST(PromoteLocals, SelectsByAnUnknownOffset) {
  EXPECT_PASS(promote_locals, R"(
    %i = input local_index
    store @local[%i], 9
    %x = load @local[4]
    store @data[0], %x
  )",
              R"(
    %i = input local_index
    %at0 = equal %i, 0
    %word0 = select %at0, 9, 0
    %at4 = equal %i, 4
    %word1 = select %at4, 9, 0
    store @data[0], %word1
  )");
}

TEST(FoldConstants, ComputesAndMovesConstantsOutward) {
  EXPECT_PASS(fold_constants, R"(
    %i = input local_index
    %six = mul 2, 3
    %next = add %six, %i
    %bytes = mul %next, 4
    %same = xor %bytes, 0
    store @data[%same], %six
  )",
              R"(
    %i = input local_index
    %next = add %i, 6
    %scaled = shl %i, 2
    %bytes = add %scaled, 24
    store @data[%bytes], 6
  )");
}

TEST(ResolvePointers, BranchesOnABaseChosenAtRunTime) {
  EXPECT_PASS(resolve_pointers, R"(
    %c = input local_index
    %base = select %c, @data, @tile
    store %base[0], 1
  )",
              R"(
    %c = input local_index
    %base = select %c, @data, @tile
    %is_data = equal %base, @data
    branch %is_data, b1, b2
  b1:
    store @data[0], 1
    jump b3
  b2:
    store @tile[0], 1
    jump b3
  b3:
  )");
  EXPECT_UNCHANGED(resolve_pointers, "%base = pointer 0, 17\n store %base[0], 1");
}

TEST(MergeCommonExpressions, ReusesOnlyWhatDominates) {
  EXPECT_PASS(merge_common_expressions, R"(
    %i = input local_index
    %a = load @data[0]
    branch %i, b1, b2
  b1:
    %j = input local_index
    %b = load @data[0]
    %sum = add %j, %b
    jump b2
  b2:
    %again = add %i, %a
    store @data[4], %again
  )",
              R"(
    %i = input local_index
    %a = load @data[0]
    branch %i, b1, b2
  b1:
    %sum = add %i, %a
    jump b2
  b2:
    %again = add %i, %a
    store @data[4], %again
  )");
}

TEST(MergeCommonExpressions, LoadsAgainAfterAnythingThatCanChangeTheWord) {
  for (const char* between :
       {"barrier workgroup acquire shared", "store @tile[0], 2",
        "store_pair @tile[0] words(5, 0), 1, 2", "%seen = load atomic workgroup @other[0]"}) {
    EXPECT_UNCHANGED(merge_common_expressions, std::string("%a = load @tile[0]\n") + between +
                                                   "\n %b = load @tile[0]\n store @tile[4], %b");
  }
}

TEST(MergeCommonExpressions, CrossesABarrierOnlyForMemoryThatNothingWrites) {
  const std::string loads = "%a = load @tile[0]\n barrier gather(workgroup)\n %b = load @tile[0]\n";
  EXPECT_PASS(merge_common_expressions, loads, "%a = load @tile[0]\n barrier gather(workgroup)");
  EXPECT_UNCHANGED(merge_common_expressions, loads + "store_pair @tile[0] words(0, 1), 1, 2");
}

TEST(MergeCommonExpressions, NeverMergesAtomicsOrHelperTests) {
  EXPECT_UNCHANGED(merge_common_expressions, R"(
    %a = load atomic device @flag[0]
    %b = load atomic device @flag[0]
    %c = is_helper
    demote
    %d = is_helper
  )");
}

TEST(RemoveDeadStores, DropsAnOverwrittenStore) {
  EXPECT_PASS(remove_dead_stores, "store @data[0], 1\n %a = load @data[4]\n store @data[0], 2",
              "%a = load @data[4]\n store @data[0], 2");
}

TEST(RemoveDeadStores, KeepsOneThatSomethingMaySee) {
  for (const char* between : {"%old = rmw add device @data[0], 10", "%alias = load @flag[0]",
                              "barrier device release buffer", "demote"}) {
    EXPECT_UNCHANGED(remove_dead_stores,
                     std::string("store @data[0], 1\n") + between + "\n store @data[0], 2");
  }
  EXPECT_UNCHANGED(remove_dead_stores, "store coherent device @data[0], 1\n store @data[0], 2");
}

TEST(RemoveDeadCode, DropsUnusedValuesEvenRoundALoop) {
  EXPECT_PASS(remove_dead_code, R"(
    %unused = load @data[0]
    %a, %b = load_pair @tile[0] words(0, 1)
    jump b1(0)
  b1(%count):
    %more = add %count, 1
    %seen = load atomic device @flag[0]
    branch %seen, b2, b1(%more)
  b2:
  )",
              R"(
    jump b1
  b1:
    %seen = load atomic device @flag[0]
    branch %seen, b2, b1
  b2:
  )");
}

TEST(RemoveDeadCode, KeepsAtomicsVolatileLoadsAndPairs) {
  EXPECT_UNCHANGED(remove_dead_code, R"(
    %a = load atomic device @flag[0]
    %b = rmw add device @flag[0], 1
    %c = load volatile @data[0]
    %d, %e = load_pair @tile[0] words(0, 1)
    store_pair @tile[0] words(0, 1), 1, %e
  )");
}

std::string under_a_branch(std::string_view instruction) {
  return "%c = input local_index\n branch %c, b1, b2\n b1:\n" + std::string(instruction) +
         "\n jump b2\n b2:";
}

TEST(RemoveDeadControlFlow, SkipsABranchWithNoEffect) {
  EXPECT_PASS(remove_dead_control_flow, under_a_branch("%a, %b = load_pair @tile[0] words(0, 1)"),
              "%c = input local_index\n jump b1\n b1:");
}

TEST(RemoveDeadControlFlow, KeepsEffectsAndLoops) {
  EXPECT_UNCHANGED(remove_dead_control_flow,
                   under_a_branch("store_pair @tile[0] words(0, 1), 1, 2"));
  EXPECT_UNCHANGED(remove_dead_control_flow, under_a_branch("%seen = load atomic device @flag[0]"));
  EXPECT_UNCHANGED(remove_dead_control_flow,
                   "jump b1\n b1:\n %a = load @data[0]\n branch %a, b2, b1\n b2:");
}

TEST(LowerDivision, IsLongDivision) {
  EXPECT_PASS(lower_division, R"(
    %i = input local_index
    %q = udiv %i, 7
    store @data[0], %q
  )",
              R"(
    %i = input local_index
    jump b1(31, %i, 0)
  b1(%bit, %rest, %so_far):
    %top = ushr %rest, %bit
    %too_big = uless %top, 7
    %one = shl 1, %bit
    %place = select %too_big, 0, %one
    %q = or %so_far, %place
    %next_bit = sub %bit, 1
    %taken = mul %place, 7
    %next_rest = sub %rest, %taken
    branch %bit, b1(%next_bit, %next_rest, %q), b2
  b2:
    store @data[0], %q
  )");
}

TEST(SplitEdges, GivesArgumentsABlockOfTheirOwn) {
  EXPECT_PASS(split_edges, R"(
    %c = input local_index
    branch %c, b1, b2(0)
  b1:
    jump b2(1)
  b2(%x):
  )",
              R"(
    %c = input local_index
    branch %c, b1, b2
  b1:
    jump b3(1)
  b2:
    jump b3(0)
  b3(%x):
  )");
}

}  // namespace
}  // namespace litmus::compiler
