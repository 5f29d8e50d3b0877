#include <gmock/gmock.h>

#include "generators/shader/emit.h"
#include "tests/generators/shader/support/texts.h"

namespace litmus::generators {
namespace {

using testing::code_of;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using testing::test_of;

const testing::ThreadText publisher{"sg 0, wg 0",
                                    "st.av.dv.sc0 x, 1; st.atom.rel.dv.sc0.semsc0 y, 1"};

std::string guarded(const std::string& reader, std::string_view filter) {
  return code_of(make_runnable(test_of({publisher, {"sg 0, wg 1", reader}}, filter)).value().test,
                 1);
}

std::string refusal(const litmus::Test& test) {
  const Result<Runnable> runnable = make_runnable(test);
  return runnable ? "" : runnable.error().what;
}

TEST(Guards, SkipWhatFollowsAFailedAssumption) {
  EXPECT_EQ(guarded("ld.atom.dv.sc0 r0, y; ld.sc0 r1, x", "filter (P1:r0 == 1)"),
            "ld.atom.dv.sc0 r0, y; bne r0, 1, LC0; ld.sc0 r1, x; LC0:");
}

TEST(Guards, LeaveThePayloadReadThatTheFilterNames) {
  EXPECT_EQ(guarded("ld.atom.dv.sc0 r0, y; ld.sc0 r1, x", "filter (P1:r0 == 1 /\\ P1:r1 == 1)"),
            "ld.atom.dv.sc0 r0, y; bne r0, 1, LC0; ld.sc0 r1, x; LC0:");
}

TEST(Guards, WaitForTheRegistersLastValue) {
  EXPECT_EQ(
      guarded("ld.atom.dv.sc0 r0, z; ld.atom.dv.sc0 r0, y; ld.sc0 r1, x", "filter (P1:r0 == 1)"),
      "ld.atom.dv.sc0 r0, z; ld.atom.dv.sc0 r0, y; bne r0, 1, LC0; ld.sc0 r1, x; LC0:");
}

TEST(Guards, ComeAfterALoopThatAssignsTheRegister) {
  EXPECT_EQ(
      guarded("LC0:; ld.atom.dv.sc0 r0, y; beq r0, 0, LC0; ld.sc0 r1, x", "filter (P1:r0 == 1)"),
      "LC0:; ld.atom.dv.sc0 r0, y; beq r0, 0, LC0; bne r0, 1, LC1; ld.sc0 r1, x; LC1:");
}

TEST(Guards, TakeADisjunction) {
  EXPECT_EQ(guarded("ld.atom.dv.sc0 r0, y; ld.sc0 r1, x", "filter (P1:r0 == 1 \\/ P1:r0 == 2)"),
            "ld.atom.dv.sc0 r0, y; beq r0, 1, LC1; beq r0, 2, LC1; goto LC0; LC1:; ld.sc0 r1, x; "
            "LC0:");
}

TEST(Guards, NeverCoverAControlBarrier) {
  EXPECT_EQ(
      guarded("ld.atom.dv.sc0 r0, y; ld.sc0 r1, x; cbar.wg 0; ld.sc0 r2, x", "filter (P1:r0 == 1)"),
      "ld.atom.dv.sc0 r0, y; bne r0, 1, LC0; ld.sc0 r1, x; LC0:; cbar.wg 0; bne r0, 1, LC1; "
      "ld.sc0 r2, x; LC1:");
}

TEST(Guards, NeverCoverAWriteThatAnotherThreadSpinsOn) {
  const litmus::Test test =
      test_of({publisher,
               {"sg 0, wg 1", "ld.atom.dv.sc0 r0, y; ld.sc0 r1, x; st.atom.dv.sc0 z, 1"},
               {"sg 0, wg 2", "LC0:; ld.atom.dv.sc0 r0, z; beq r0, 0, LC0"}},
              "filter (P1:r0 == 1)");
  EXPECT_THAT(code_of(make_runnable(test).value().test, 1),
              ::testing::EndsWith("LC0:; st.atom.dv.sc0 z, 1"));
}

TEST(MakeRunnable, RunsWorkgroupMemoryAsImagesAcrossWorkgroups) {
  const auto [runnable, changes] =
      make_runnable(test_of({{"sg 0, wg 0", "st.atom.rel.dv.sc1.semsc0.semsc1 x, 1"},
                             {"sg 0, wg 1", "ld.atom.acq.dv.sc1.semsc2 r0, x"}}))
          .value();
  EXPECT_EQ(code_of(runnable, 0), "st.atom.rel.dv.sc2.semsc0.semsc2 x, 1");
  EXPECT_EQ(code_of(runnable, 1), "ld.atom.acq.dv.sc2.semsc1 r0, x");
  EXPECT_THAT(changes, ElementsAre("sc1 runs as images (sc2)"));
}

TEST(MakeRunnable, MovesSemanticsThatDifferOutOfAControlBarrier) {
  const litmus::Test runnable = make_runnable(test_of({{"sg 0, wg 0", "cbar.rel.wg.semsc0 0"},
                                                       {"sg 1, wg 0", "cbar.acq.wg.semsc0 0"}}))
                                    .value()
                                    .test;
  EXPECT_EQ(code_of(runnable, 0), "membar.rel.wg.semsc0; cbar.wg 0");
  EXPECT_EQ(code_of(runnable, 1), "cbar.wg 0; membar.acq.wg.semsc0");
}

TEST(MakeRunnable, GivesEverySubgroupOfAWorkgroupItsBarriersAndNoMoreOrder) {
  const std::string own = "cbar.acq_rel.sg.semsc0 0; cbar.wg 1";
  const std::string writer = "st.atom.wg.sc0 x, 1; membar.rel.wg.semsc0; st.atom.wg.sc0 y, 1";
  const litmus::Test runnable = make_runnable(test_of({{"sg 0, wg 0", own},
                                                       {"sg 1, wg 0", "cbar.wg 1; cbar.sg 2"},
                                                       {"sg 2, wg 0", "cbar.wg 1; " + writer},
                                                       {"sg 0, wg 1", writer}}))
                                    .value()
                                    .test;
  EXPECT_EQ(code_of(runnable, 0),
            "membar.acq_rel.sg.semsc0; cbar.sg 0; membar.acq_rel.sg.semsc0; cbar.wg 1; cbar.sg 3");
  EXPECT_EQ(code_of(runnable, 1), "cbar.sg 3; cbar.wg 1; cbar.sg 2");
  EXPECT_EQ(code_of(runnable, 2), "cbar.sg 3; cbar.wg 1; cbar.sg 4; " + writer);
  EXPECT_EQ(code_of(runnable, 3), writer);
}

TEST(MakeRunnable, KeepsTheSemanticsOfASubgroupBarrierThatAllSubgroupsSpellAlike) {
  const std::string barrier = "cbar.acq_rel.sg.semsc0 ";
  EXPECT_EQ(
      code_of(make_runnable(test_of({{"sg 0, wg 0", barrier + "0"}, {"sg 1, wg 0", barrier + "1"}}))
                  .value()
                  .test,
              1),
      barrier + "1");
}

TEST(MakeRunnable, KeepsACountedLoopThatHoldsAControlBarrier) {
  const std::string loop =
      "LC5:; ld.sc0 r0, x; beq r0, 0, LC5; cbar.wg 0; add r1, r1, 1; blt r1, 2, LC5";
  EXPECT_EQ(code_of(make_runnable(test_of({{"sg 0, wg 0", loop}})).value().test, 0),
            "LC5:; LC2:; ld.sc0 r0, x; beq r0, 0, LC2; cbar.wg 0; add r1, r1, 1; add r2, r2, 1; "
            "blt r2, 2, LC5");
}

TEST(MakeRunnable, UnrollsALoopThatTheThreadsCountDifferently) {
  const std::string loop =
      "LC5:; ld.sc0 r0, x; beq r0, 0, LC5; cbar.wg 0; add r1, r1, 1; blt r1, 2, LC5";
  const litmus::Test test = test_of({{"sg 0, wg 0", loop}, {"sg 1, wg 0", "cbar.wg 0; cbar.wg 0"}});
  EXPECT_EQ(code_of(make_runnable(test).value().test, 0),
            "LC0:; ld.sc0 r0, x; beq r0, 0, LC0; cbar.wg 0; add r1, r1, 1; "
            "LC2:; ld.sc0 r0, x; beq r0, 0, LC2; cbar.wg 0; add r1, r1, 1");
  EXPECT_THAT(refusal(test_of({{"sg 0, wg 0", "LC0:; cbar.wg 0; goto LC0"}})),
              HasSubstr("when unrolled"));
}

TEST(MakeRunnable, AnnouncesAChoiceThroughTheTestsOwnBarrierIfItIsSettledByThen) {
  const auto steered = [](const std::string& code) {
    return code_of(make_runnable(test_of({{"sg 0, wg 0", code}})).value().test, 0);
  };
  const std::string barrier = "cbar.acq_rel.wg.semsc1 0; ";
  const std::string rest = "beq r0, 0, LC0; cbar.wg 1; LC0:";
  EXPECT_THAT(steered("ld.sc0 r0, x; " + barrier + rest),
              ::testing::AllOf(HasSubstr("next4, r1; " + barrier + "ld.atom.wg.sc1 r2, next4"),
                               ::testing::Not(HasSubstr("semsc1 2"))));
  EXPECT_THAT(steered(barrier + "ld.sc0 r0, x; " + rest),
              HasSubstr("next4, r1; cbar.acq_rel.wg.semsc1 2; ld.atom.wg.sc1 r2, next4"));
}

TEST(MakeRunnable, SaysWhyAWorkgroupCannotBeSteeredRoundABarrier) {
  const auto refusal_of = [](const std::string& first, const std::string& second) {
    const std::string branch = "ld.sc0 r0, x; beq r0, 1, LC0; ";
    return refusal(test_of({{"sg 0, wg 0", branch + first + "; LC0:"}, {"sg 1, wg 0", second}}));
  };
  EXPECT_EQ(refusal_of("cbar.wg 0", "cbar.wg 0"), "");
  EXPECT_THAT(refusal_of("cbar.wg 0", "goto LC0; cbar.wg 0; LC0:"), HasSubstr("P0 waits at"));
  EXPECT_THAT(refusal_of("cbar.wg 0", "cbar.wg 1"), HasSubstr("not have the same"));
  EXPECT_THAT(refusal_of("cbar.wg 0; cbar.wg 0", "cbar.wg 0"), HasSubstr("in two places"));
  EXPECT_THAT(refusal_of("cbar.sg 0", "cbar.sg 0"), HasSubstr("subgroups together"));
}

TEST(MakeRunnable, SaysWhatOneDispatchCannotHold) {
  EXPECT_THAT(
      refusal(test_of({{"sg 0, wg 0", "st.sc0 x, 1"}, {"sg 0, wg 0, qf 1", "st.sc0 y, 1"}})),
      HasSubstr("queue families"));
  EXPECT_THAT(refusal(test_of({publisher, publisher}, "", "ssw 0 1;")), HasSubstr("ssw"));
  EXPECT_THAT(refusal(test_of({{"sg 0, wg 0", "avdevice"}})), HasSubstr("device-domain"));
  EXPECT_THAT(refusal(test_of({{"sg 0, wg 0", "st.sc0 x, 1; st.sc1 a, 1"}})),
              HasSubstr("two storage classes"));
  EXPECT_THAT(refusal(test_of({{"sg 0, wg 0", "cbar.wg 0"}, {"sg 1, wg 0", "st.sc0 x, 1"}})),
              HasSubstr("only part of a workgroup"));
  EXPECT_THAT(
      refusal(test_of({{"sg 0, wg 0", "cbar.dv.execdv 0"}, {"sg 0, wg 1", "cbar.dv.execdv 0"}})),
      HasSubstr("spans workgroups"));
  EXPECT_THAT(refusal(test_of({{"sg 0, wg 0", "st.sc0 x, 1; st.sc2 y, 1; st.sc3 z, 1"},
                               {"sg 0, wg 1", "st.sc3 z, 1"},
                               {"sg 0, wg 2", "st.sc0 x, 1; st.sc2 y, 1"}})),
              HasSubstr("sc3"));
}

TEST(MakeRunnable, RefusesASpinOnlyIfItsSubgroupWouldBeStuck) {
  const std::string spin = "LC0:; ld.atom.dv.sc0 r0, y; beq r0, 0, LC0";
  EXPECT_THAT(refusal(test_of({publisher, {"sg 0, wg 0", spin}})), HasSubstr("P1 spins on P0"));
  EXPECT_EQ(refusal(test_of({publisher, {"sg 1, wg 0", spin}, {"sg 1, wg 0", spin}})), "");

  const testing::ThreadText ticket{"sg 0, wg 0",
                                   "rmw.atom.wg.sc0.add r0, x, 1; LC0:; ld.atom.wg.sc0 r1, y; "
                                   "bne r0, r1, LC0; rmw.atom.wg.sc0.add r2, y, 1"};
  EXPECT_EQ(refusal(test_of({ticket, ticket})), "");
}

TEST(MakeRunnable, RefusesASpinThatWaitsOnItsSubgroupThroughAnother) {
  EXPECT_THAT(
      refusal(test_of(
          {publisher,
           {"sg 0, wg 0", "LC0:; ld.atom.dv.sc0 r0, z; beq r0, 0, LC0"},
           {"sg 0, wg 1", "LC0:; ld.atom.dv.sc0 r0, y; beq r0, 0, LC0; st.atom.dv.sc0 z, 1"}})),
      HasSubstr("P1 spins on P0"));
}

TEST(MakeRunnable, TellsARareSpinOnItsSubgroupFromALongLoop) {
  const std::string count = "LC2:; add r2, r2, 1; blt r2, 10000, LC2; st.atom.dv.sc0 z, 1";
  const std::string spin_late =
      "ld.atom.dv.sc0 r0, z; beq r0, 0, LC1; LC0:; ld.atom.dv.sc0 r1, y; beq r1, 0, LC0; LC1:";
  EXPECT_THAT(refusal(test_of({publisher, {"sg 0, wg 0", spin_late}, {"sg 0, wg 1", count}})),
              HasSubstr("P1 spins on P0"));
  EXPECT_EQ(refusal(test_of({publisher, {"sg 0, wg 0", count}})), "");
}

TEST(MakeRunnable, KeepsAClassThatOnlySemanticsNameWhereCompilersHeedIt) {
  const auto ordered_by = [](const std::string& classes) {
    return make_runnable(test_of({{"sg 0, wg 0", "st.atom.rel.dv.sc0" + classes +
                                                     " x, 1; st.atom.rel.dv.sc2.semsc3 y, 1"}}))
        .value()
        .test;
  };
  EXPECT_EQ(code_of(ordered_by(".semsc3"), 0),
            "st.atom.rel.dv.sc0.semsc1 x, 1; st.atom.rel.dv.sc2.semsc1 y, 1");
  EXPECT_EQ(code_of(ordered_by(".semsc1.semsc3"), 0),
            "st.atom.rel.dv.sc0.semsc1.semsc3 x, 1; st.atom.rel.dv.sc2.semsc1 y, 1");
}

TEST(RoleOrders, PermuteEachSubgroupAndThenRunEqualThreadsTogether) {
  const testing::ThreadText adder{"sg 0, wg 0", "rmw.atom.dv.sc0.add r0, x, 1"};
  const ThreadId p0{0};
  const ThreadId p1{1};
  const ThreadId p2{2};
  EXPECT_THAT(role_orders(test_of({adder, adder, {"sg 1, wg 0", adder.code}})),
              ElementsAre(RoleOrder{{p0}, {p1}, {p2}}, RoleOrder{{p1}, {p0}, {p2}},
                          RoleOrder{{p0, p1}, {p2}}));
}

TEST(RoleOrders, RotateWhenThereAreTooManyToPermute) {
  EXPECT_EQ(role_orders(test_of(std::vector(8, publisher))).size(), 8 + 1);
}

}  // namespace
}  // namespace litmus::generators
