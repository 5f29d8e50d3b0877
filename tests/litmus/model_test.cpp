#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>

#include "litmus/model/analysis.h"
#include "litmus/variables.h"
#include "tests/litmus/columns.h"

namespace litmus {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using testing::make_test;

Analysis judge(const Test& test) { return analyse(test, named_variables(test)); }

const std::string acquire = "acq.dv.sc0.semsc0.semvis";
const std::string release = "rel.dv.sc0.semsc0.semav";
const std::string kernel = "{} {stage kernel}";

Test three_threads_increment(const std::string& lock, const std::string& unlock) {
  const std::string thread =
      lock + "; ld.nonpriv.sc0 r1, x; add r1, r1, 1; st.nonpriv.sc0 x, r1;" + unlock;
  return make_test({thread, thread, thread}, "forall x == 3");
}

TEST(Loops, EachKindOfSpinLockExcludes) {
  const std::string unlock = "st.atom." + release + " l, 0";
  for (const std::string& lock : {
           "LC0:; rmw." + acquire + " r0, l, 1; bne r0, 0, LC0",
           "LC0:; rmw." + acquire + ".cas r0, l, 0, 1; bne r0, 0, LC0",
           "LC0:; LC1:; ld.atom.dv.sc0 r0, l; bne r0, 0, LC1; rmw." + acquire +
               ".or r0, l, 1; bne r0, 0, LC0",
       }) {
    const litmus::Test test = three_threads_increment(lock, unlock);
    EXPECT_THAT(judge(test).allowed, ElementsAre(State{3})) << lock;
    EXPECT_FALSE(judge(test).race) << lock;
    EXPECT_FALSE(may_spin_forever(test)) << lock;
    EXPECT_TRUE(judge(three_threads_increment(lock, "st.atom.dv.sc0 l, 0")).race) << lock;
    EXPECT_TRUE(may_spin_forever(three_threads_increment(lock, ""))) << lock;
  }
}

TEST(Loops, ACompareExchangeLoopRetriesAsOftenAsItMust) {
  const std::string thread =
      "ld.atom.dv.sc0 r0, x; LC0:; add r1, r0, 1; rmw.dv.sc0.cas r2, x, r0, r1; beq r2, r0, LC1;"
      "add r0, r2, 0; add r3, r3, 1; goto LC0; LC1:";
  EXPECT_THAT(judge(make_test({thread, thread, thread}, "locations [P0:r3; x]")).allowed,
              ElementsAre(State{0, 3}, State{1, 3}, State{2, 3}));
}

TEST(Loops, ARetryEndsOnAWriteWhoseValueIsNotKnownYet) {
  const auto test =
      make_test({"ld.atom.dv.sc0 r0, x; LC0:; add r1, r0, 1; rmw.atom.dv.sc0.cas r2, x, r0, r1;"
                 "beq r2, r0, LC1; add r0, r2, 0; goto LC0; LC1:; st.atom.dv.sc0 y, 5",
                 "ld.atom.dv.sc0 r0, y; st.atom.dv.sc0 x, r0"},
                "locations [x]");
  EXPECT_THAT(judge(test).allowed, ElementsAre(State{0}, State{1}, State{5}, State{6}));
}

TEST(Loops, ASpinMayReadRacingWritesByTurns) {
  const auto test = make_test({"st.atom.dv.sc0 x, 1", "rmw.atom.sg.sc0.add r0, x, 10",
                               "LC0:; beq r0, 11, LC1; ld.atom.dv.sc0 r0, x; goto LC0; LC1:"},
                              "locations [P2:r0]");
  EXPECT_TRUE(judge(test).race);
  EXPECT_THAT(judge(test).allowed, ElementsAre(State{11}));
}

TEST(Loops, ACountedLoopRunsToItsEnd) {
  const std::string thread = "LC0:; rmw.dv.sc0.add r0, x, 1; add r1, r1, 1; blt r1, 4, LC0";
  EXPECT_THAT(judge(make_test({thread, thread}, "locations [x]")).allowed, ElementsAre(State{8}));
}

TEST(Loops, SpinsMayWaitForEachOther) {
  for (const std::string wait :
       {"ld.atom.dv.sc0 r0, {}", "rmw.dv.sc0.add r0, {}, 0", "rmw.dv.sc0 r0, {}, 0"}) {
    const auto spin = [&](const char* flag) {
      return "LC0:;" + fmt::format(fmt::runtime(wait), flag) + "; beq r0, 0, LC0;";
    };
    const auto test =
        make_test({"st.atom.dv.sc0 x, 1;" + spin("y"), spin("x") + "st.atom.dv.sc0 y, 2"},
                  "locations [P0:r0; P1:r0]");
    EXPECT_THAT(judge(test).allowed, ElementsAre(State{2, 1})) << wait;
    EXPECT_FALSE(may_spin_forever(test)) << wait;
  }
}

TEST(Loops, ARaceInAFailedIterationCounts) {
  const auto test =
      make_test({"st.nonpriv.sc0 x, 1; st.atom." + release + " y, 1",
                 "LC0:; ld.atom." + acquire + " r0, y; ld.nonpriv.sc0 r1, x; beq r0, 0, LC0"},
                "locations [P1:r1]");
  EXPECT_THAT(judge(test).allowed, ElementsAre(State{1}));
  EXPECT_EQ(judge(test).race.value().second, "P1: ld.nonpriv.sc0 r1, x");
}

TEST(Loops, ALoopWithNoBoundIsRefused) {
  const std::vector<std::string> counting = {
      "st.atom.dv.sc0 x, 1", "LC0:; add r1, r1, 1; ld.atom.dv.sc0 r0, x; beq r0, 0, LC0"};
  EXPECT_THROW(judge(make_test(counting, "locations [P1:r1]")), LimitExceeded);
  EXPECT_THAT(judge(make_test(counting, "locations [P1:r0]")).allowed, ElementsAre(State{1}));
}

TEST(Loops, ALoopThatStoresTheSameForEverIsAHang) {
  const Analysis analysis = judge(make_test({"LC0:; st.sc0 x, 1; goto LC0"}));
  EXPECT_THAT(analysis.allowed, IsEmpty());
  EXPECT_TRUE(analysis.hang);
}

TEST(Loops, AnExecutionThatNeverEndsHasNoState) {
  for (const char* thread : {"LC0:; goto LC0", "LC0:; ld.atom.dv.sc0 r0, x; beq r0, 0, LC0"}) {
    EXPECT_THAT(judge(make_test({thread})).allowed, IsEmpty());
    EXPECT_TRUE(may_spin_forever(make_test({thread})));
  }
}

TEST(ControlBarriers, AnExecutionThatSkipsOneBlocks) {
  const auto test = make_test({"sg 0, wg 0: st.atom.dv.sc0 x, 1; cbar.wg 1",
                               "sg 1, wg 0: ld.atom.dv.sc0 r0, x; beq r0, 0, LC0; cbar.wg 1; LC0:"},
                              "locations [P1:r0]");
  EXPECT_THAT(judge(test).allowed, ElementsAre(State{1}));
  EXPECT_TRUE(may_spin_forever(test));
}

TEST(ControlBarriers, OppositeOrdersDeadlock) {
  EXPECT_THAT(
      judge(make_test({"sg 0, wg 0: cbar.wg 1; cbar.wg 2", "sg 1, wg 0: cbar.wg 2; cbar.wg 1"}))
          .allowed,
      IsEmpty());
}

TEST(ControlBarriers, EachTimeRoundALoopIsItsOwnInstance) {
  const std::string barrier = "cbar.acq_rel.wg.semsc0.semav.semvis";
  const auto test = make_test(
      {fmt::format(
           "sg 0, wg 0: LC0:; add r0, r0, 1; st.nonpriv.sc0 x, r0; {0} 1; {0} 2; blt r0, 3, LC0",
           barrier),
       fmt::format(
           "sg 1, wg 0: LC0:; {0} 1; ld.nonpriv.sc0 r0, x; add r1, r1, r0; {0} 2; blt r0, 3, LC0",
           barrier)},
      "locations [P1:r1]");
  EXPECT_THAT(judge(test).allowed, ElementsAre(State{6}));
  EXPECT_FALSE(judge(test).race);
}

Test load_buffering(const std::string& between, const std::string& condition) {
  return make_test({"ld.atom.dv.sc0 r0, x;" + between + "; st.atom.dv.sc0 y, r1; LC0:",
                    "ld.atom.dv.sc0 r0, y;" + between + "; st.atom.dv.sc0 x, r1; LC0:"},
                   condition);
}

TEST(ThinAir, AValueMayJustifyItself) {
  const Analysis analysis = judge(load_buffering("add r1, r0, 0", "exists P0:r0 == 42"));
  EXPECT_TRUE(analysis.condition_holds);
  EXPECT_TRUE(analysis.has_thin_air);
}

TEST(ThinAir, DependenciesOrderNothing) {
  for (const char* between : {"xor r1, r0, r0; add r1, r1, 7", "bne r0, 7, LC0; add r1, 7, 0"}) {
    const Analysis analysis = judge(load_buffering(between, "locations [P0:r0; P1:r0]"));
    EXPECT_EQ(analysis.allowed.back(), (State{7, 7})) << between;
    EXPECT_FALSE(analysis.has_thin_air) << between;
  }
}

TEST(Helpers, TheirWritesHaveNoEffect) {
  const std::string add = "rmw.dv.sc0.add r0, x, 1;";
  const auto test =
      make_test({add + "st.sc0 y, 1", add + "demote;" + add + "st.sc0 y, 2", add + "st.sc0 y, 3"},
                "locations [x; y]", "{} {stage fragment; helper P0}");
  EXPECT_THAT(judge(test).allowed, ElementsAre(State{2, 3}));
  EXPECT_FALSE(judge(test).race);
}

TEST(Kernels, ReleaseAndAcquireNeedNoMoreToPassData) {
  const auto test =
      make_test({"st.sc0 x, 1; st.atom.rel.dv.sc0 y, 1", "ld.atom.acq.dv.sc0 r0, y; ld.sc0 r1, x"},
                "filter P1:r0 == 1 forall P1:r1 == 1", kernel);
  EXPECT_TRUE(judge(test).condition_holds);
  EXPECT_FALSE(judge(test).race);
}

TEST(Kernels, OnlySequentialConsistencyForbidsStoreBuffering) {
  const auto is_allowed = [](const std::string& store, const std::string& fence,
                             const std::string& load) {
    return judge(make_test({fmt::format("st.atom.{}.sc0 x, 1; {}; ld.atom.{}.sc0 r0, y", store,
                                        fence, load),
                            fmt::format("st.atom.{}.sc0 y, 1; {}; ld.atom.{}.sc0 r0, x", store,
                                        fence, load)},
                           "exists P0:r0 == 0 /\\ P1:r0 == 0", kernel))
        .condition_holds;
  };
  EXPECT_FALSE(is_allowed("seq_cst.dv", "", "seq_cst.dv"));
  EXPECT_FALSE(is_allowed("dv", "membar.seq_cst.dv.semsc0", "dv"));
  EXPECT_TRUE(is_allowed("rel.dv", "membar.acq_rel.dv.semsc0", "acq.dv"));
  EXPECT_TRUE(is_allowed("seq_cst.dv", "", "acq.dv"));
  EXPECT_TRUE(is_allowed("dv", "membar.seq_cst.wg.semsc0", "dv"));
  EXPECT_TRUE(is_allowed("dv", "membar.seq_cst.dv.semsc1", "dv"));
}

Analysis judge_kernel(const std::vector<std::string>& threads, const std::string& condition) {
  return judge(make_test(threads, condition, kernel));
}

TEST(Kernels, OnlyTheReleasingWorkItemsStoresContinueItsSequence) {
  const std::string head = "st.atom.dv.sc0 x, 1; st.atom.rel.dv.sc0 y, 1;";
  const std::string reader = "ld.atom.acq.dv.sc0 r0, y; ld.atom.dv.sc0 r1, x";
  const std::string stale = "exists P1:r0 == 2 /\\ P1:r1 == 0";
  const std::string later = "st.atom.dv.sc0 y, 2";
  EXPECT_FALSE(judge_kernel({head + later, reader}, stale).condition_holds);
  EXPECT_TRUE(judge_kernel({head, reader, later}, stale).condition_holds);
  EXPECT_TRUE(judge_kernel({head + later, reader, "st.atom.dv.sc0 y, 3"}, stale).condition_holds);
}

TEST(Kernels, SequentialConsistencyOnBothSidesJoinsLocalAndGlobalMemory) {
  const auto races = [](const std::string& store, const std::string& load) {
    return judge_kernel({"sg 0, wg 0: st.sc1 x, 1; st.atom." + store + ".dv.sc0 y, 1",
                         "sg 1, wg 0: ld.atom." + load + ".dv.sc0 r0, y; ld.sc1 r1, x"},
                        "filter P1:r0 == 1")
        .race.has_value();
  };
  EXPECT_FALSE(races("seq_cst", "seq_cst"));
  EXPECT_TRUE(races("seq_cst", "acq"));
  EXPECT_TRUE(races("rel", "seq_cst"));
}

TEST(Kernels, ScopesMustBeEqualOnceLocalMemoryHasNarrowedThem) {
  const auto races = [](const std::string& first, const std::string& second) {
    return judge_kernel({"sg 0, wg 0:" + first, "sg 1, wg 0:" + second}, "filter P1:r0 == 1")
        .race.has_value();
  };
  EXPECT_TRUE(races("st.atom.dv.sc0 x, 1", "ld.atom.wg.sc0 r0, x"));
  EXPECT_FALSE(races("st.atom.dv.sc1 x, 1", "ld.atom.wg.sc1 r0, x"));
  const std::string writer = "st.sc0 x, 1; membar.rel.dv.semsc0; st.atom.dv.sc0 y, 1";
  EXPECT_TRUE(races(writer, "ld.atom.dv.sc0 r0, y; membar.acq.wg.semsc0; ld.sc0 r1, x"));
  EXPECT_FALSE(races(writer, "ld.atom.dv.sc0 r0, y; membar.acq.dv.semsc0; ld.sc0 r1, x"));
}

TEST(Kernels, ALoadMayReadAnOlderStoreThatIsNotSequentiallyConsistent) {
  const std::string second = "st.atom.seq_cst.dv.sc0 x, 2; ld.atom.seq_cst.dv.sc0 r0, y";
  const std::string reader = "st.atom.seq_cst.dv.sc0 y, 1; ld.atom.seq_cst.dv.sc0 r0, x";
  const std::string older = "exists P0:r0 == 0 /\\ P1:r0 == 1 /\\ x != 1";
  const std::string relaxed = "st.atom.dv.sc0 x, 1;";
  EXPECT_TRUE(judge_kernel({second, reader, relaxed}, older).condition_holds);
  EXPECT_FALSE(
      judge_kernel({second, reader, "st.atom.seq_cst.dv.sc0 x, 1"}, older).condition_holds);
  // Not if it happens-before the last such write, whether or not another follows the load.
  EXPECT_FALSE(judge_kernel({relaxed + second, reader}, older).condition_holds);
  EXPECT_FALSE(judge_kernel({relaxed + second, reader + "; st.atom.seq_cst.dv.sc0 x, 3"}, older)
                   .condition_holds);
}

TEST(Kernels, FencesDoNotSynchronizeThroughABarrier) {
  const std::vector<std::string> threads = {
      "sg 0, wg 0: st.av.wg.sc0 x, 1; membar.rel.wg.semsc0; cbar.wg 1",
      "sg 1, wg 0: cbar.wg 1; membar.acq.wg.semsc0; ld.vis.wg.sc0 r0, x"};
  EXPECT_TRUE(judge_kernel(threads, "").race);
  EXPECT_FALSE(judge(make_test(threads)).race);
}

TEST(Chains, ABarrierMayBeAnyElement) {
  const std::string barrier = "cbar.acq_rel.wg.semsc0.semav.semvis 0;";
  const std::string set_flag = "st.atom." + release + " y, 1";
  const std::string await_flag = "LC0:; ld.atom." + acquire + " r0, y; beq r0, 0, LC0;";
  const std::array tests{
      make_test({"sg 0, wg 0: st.nonpriv.sc0 x, 1;" + barrier, "sg 1, wg 0:" + barrier + set_flag,
                 "sg 0, wg 1:" + await_flag + "ld.nonpriv.sc0 r1, x"},
                "locations [P2:r1]"),
      make_test(
          {"sg 0, wg 0: st.nonpriv.sc0 x, 1;" + set_flag, "sg 0, wg 1:" + await_flag + barrier,
           "sg 1, wg 1:" + barrier + "ld.nonpriv.sc0 r1, x"},
          "locations [P2:r1]")};
  for (const auto& test : tests) {
    EXPECT_THAT(judge(test).allowed, ElementsAre(State{1}));
    EXPECT_FALSE(judge(test).race);
    EXPECT_TRUE(analyse(test, {}, {.chains = false}).race);
  }
}

TEST(Hangs, NameWhoWaitsWhateverTheFilterOrARaceLeavesOut) {
  const std::string lock = "LC0:; rmw." + acquire + " r0, l, 1; bne r0, 0, LC0;";
  EXPECT_THAT(judge(make_test({lock, lock})).hang.value_or(""), HasSubstr("repeats `rmw"));
  EXPECT_FALSE(judge(make_test({lock + "st.atom." + release + " l, 0",
                                lock + "st.atom." + release + " l, 0"}))
                   .hang);
  for (const char* filter : {"", "filter P1:r0 == 1"}) {
    const auto test = make_test({"sg 0, wg 0: st.sc0 x, 1; cbar.wg 1",
                                 "sg 1, wg 0: ld.sc0 r0, x; beq r0, 0, LC0; cbar.wg 1; LC0:"},
                                filter);
    EXPECT_EQ(judge(test).hang, "P0 waits at `cbar.wg 1`") << filter;
  }
  EXPECT_EQ(judge(make_test({"LC0:; goto LC0"})).hang, "P0 loops");
}

TEST(ReleaseSequences, ANonAtomicWriteDoesNotBreakOne) {
  const auto test = make_test({"st.av.dv.sc0 x, 1; st.atom.rel.dv.sc1.semsc0 y, 1; st.av.dv.sc1 y, "
                               "2; st.atom.rel.dv.sc1.semsc1 z, 1",
                               "ld.atom.acq.dv.sc1.semsc1 r0, z; rmw.dv.sc1.add r1, y, 1",
                               "ld.atom.acq.dv.sc1.semsc0 r0, y; ld.vis.dv.sc0 r1, x"},
                              "filter P1:r0 == 1 /\\ P2:r0 == 3 exists P2:r1 == 0");
  EXPECT_FALSE(judge(test).condition_holds);
}

TEST(ReleaseSequences, CountAnUpdateWhoseSourceIsChosenLast) {
  const auto test =
      make_test({"st.atom.dv.sc0 x, 1; st.atom." + release + " y, 1",
                 "ld.atom." + acquire + " r0, y; ld.atom.dv.sc0 r1, x", "rmw.atom.dv.sc0 r0, y, 2"},
                "exists P1:r0 == 2 /\\ P1:r1 == 0 /\\ P2:r0 == 1");
  EXPECT_FALSE(judge(test).condition_holds);
}

TEST(Limits, ReadsThatNothingObservesAreNotEnumerated) {
  std::string writer;
  std::string reader;
  for (int i = 0; i < 5; ++i) {
    writer += fmt::format("st.atom.dv.sc0 x, {};", i + 1);
    reader += fmt::format("ld.atom.dv.sc0 r{}, x;", i);
  }
  const auto test = make_test({writer, reader, reader, reader, reader}, "locations [P4:r3; P4:r4]");
  EXPECT_EQ(judge(test).allowed.size(), 6 * 7 / 2);
}

TEST(Limits, ACutListStillDecidesTheConditionAndTheRace) {
  std::string reader;
  std::string all_ones = "true";
  for (int i = 0; i < 40; ++i) {
    reader += fmt::format("ld.atom.dv.sc0 r{0}, x{0};", i);
    all_ones += fmt::format(" /\\ P1:r{} == {}", i, 1 - i % 2);
  }
  std::string writer;
  for (int i = 0; i < 40; ++i) writer += fmt::format("st.atom.dv.sc0 x{}, 1;", i);
  const Analysis analysis = judge(make_test({writer, reader}, "exists " + all_ones));
  EXPECT_TRUE(analysis.allowed_is_cut);
  EXPECT_TRUE(analysis.condition_holds);
  EXPECT_FALSE(analysis.race);
  for (const std::string& condition :
       {"exists " + all_ones, "exists ~(" + all_ones + ")", "forall " + all_ones}) {
    const litmus::Test test = make_test({writer, reader}, condition);
    std::set<bool> sides;
    for (const State& state : judge(test).allowed) {
      sides.insert(holds(test.condition->predicate, named_variables(test), state));
    }
    EXPECT_EQ(sides.size(), 2) << "a cut list must hold a state on each side of the condition";
  }
}

TEST(Limits, TooManyEventsAreRefusedUnlessTheTestCanBeRun) {
  std::string thread;
  for (std::size_t i = 0; i <= limits::events; ++i) thread += "st.sc0 x, 1;";
  EXPECT_THAT(judge(make_test({thread}, "locations [x]")).allowed, ElementsAre(State{1}));
  EXPECT_THAT([&] { judge(make_test({thread + "avdevice"})); },
              ::testing::ThrowsMessage<LimitExceeded>(HasSubstr("more than 256 events")));
}

}  // namespace
}  // namespace litmus
