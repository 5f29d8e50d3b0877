// Spins, broken code, and the cases with no answer.
#include <gmock/gmock.h>

#include "tests/harness/execute/interpreter/rig.h"

namespace litmus::interpreter::rig {
namespace {

using agx::AtomicOp;
using agx::immediate;
using agx::Op;
using ::testing::AllOf;
using ::testing::Contains;
using ::testing::HasSubstr;

std::string undecided(const agx::Launch& launch) {
  try {
    explore(launch, {});
  } catch (const CutOff& error) {
    return std::string("limit: ") + error.what();
  } catch (const Undecided& error) {
    return error.what();
  }
  return "decided";
}

std::string undecided(const Code& code) { return undecided(Shader().thread({}, code).launch()); }

Code spin_until_set(Location flag, bool coherent = true) {
  return repeat_while_equal(r0, 0, load(r0, flag, coherent));
}

TEST(Spin, EndsOnACoherentStore) {
  const Exploration result = across_threadgroups({store(x, 1) + device_fence() + store(y, 1),
                                                  spin_until_set(y) + device_fence() + load(r1, x)})
                                 .run();
  EXPECT_FALSE(result.fault);
  EXPECT_EQ(result.outcomes, (std::vector<Outcome>{{1, 1}}));
}

TEST(Spin, MayNeverEndWithoutTheCoherentBitsYetItsOutcomesAreListed) {
  for (const Shader& shader :
       {across_threadgroups({store(y, 1, non_coherent), spin_until_set(y)}),
        across_threadgroups({store(y, 1), spin_until_set(y, non_coherent)})}) {
    const Exploration result = shader.run();
    ASSERT_TRUE(result.fault);
    EXPECT_TRUE(result.fault->kind == Finding::Kind::hang);
    EXPECT_THAT(result.fault->what, HasSubstr("threadgroup 1"));
    EXPECT_EQ(result.outcomes, (std::vector<Outcome>{{1}}));
  }
}

TEST(Spin, NeverEndsOnceItsLoadIsHoisted) {
  EXPECT_THAT(
      fault_of(across_threadgroups({store(y, 1), load(r0, y) + repeat_while_equal(r0, 0, {})})),
      HasSubstr("never end"));
}

TEST(Spin, NeverEndsOnALaterLaneOfItsOwnGroup) {
  EXPECT_THAT(fault_of(Shader().thread({}, spin_until_set(y)).thread({.lane = 1}, store(y, 1))),
              HasSubstr("never end"));
}

TEST(Spin, AHandshakeEndsThoughNothingUsesItsAtomic) {
  const auto side = [](Location own, Location other) {
    return issue_atomic(r1, AtomicOp::exchange, own, 1) + spin_until_set(other);
  };
  EXPECT_EQ(fault_of(across_threadgroups({side(x, y), side(y, x)})), "");
}

TEST(Spin, LocksExclude) {
  const Code critical = load(r1, x) + if_equal(in(r1), 0, store(x, 1)) +
                        if_equal(in(r1), 1, store(x, 2)) + if_equal(in(r1), 2, store(x, 3));
  for (const AtomicOp op : {AtomicOp::exchange, AtomicOp::compare_exchange}) {
    const Code thread = repeat_while_equal(r0, 1, atomic(r0, op, y, 1, 0)) + device_fence() +
                        critical + device_fence() + store(y, 0);
    const Exploration result = across_threadgroups({thread, thread, thread}).watch(x).run();
    EXPECT_FALSE(result.fault);
    EXPECT_EQ(result.outcomes.size(), 6);
    for (const Outcome& outcome : result.outcomes) EXPECT_EQ(outcome.back(), 3);
  }
}

TEST(BrokenCode, ABarrierReachedBySomeLanesOrSomeGroups) {
  EXPECT_THAT(fault_of(Shader().thread({.lane = 1}, execution_barrier())),
              HasSubstr("1 of a SIMD-group's 2 lanes"));
  EXPECT_THAT(fault_of(Shader().thread({.group = 1}, execution_barrier())),
              HasSubstr("SIMD-group 0 has stopped"));
}

TEST(BrokenCode, ABarrierCopiedIntoTwoBranches) {
  const Code group{{.op = Op::get_sr,
                    .dest = in(r0),
                    .special = agx::SpecialRegister::simdgroup_index_in_threadgroup}};
  EXPECT_THAT(fault_of(Shader()
                           .thread({.group = 1}, {})
                           .everyone(group + if_equal(in(r0), 0, execution_barrier()) +
                                     if_equal(in(r0), 1, execution_barrier()))),
              HasSubstr("divergent barrier"));
}

TEST(BrokenCode, ARegisterUsedBeforeItsWait) {
  const Code other_slot{{.op = Op::wait, .slot = 1}};
  for (const Code& use : {if_equal(in(r0), 0, {}), set(in(r0), 1)}) {
    EXPECT_THAT(fault_of(Shader().thread({}, issue_load(r0, x) + other_slot + use)),
                HasSubstr("before the wait for the load"));
  }
}

TEST(BrokenCode, TooManyAccessesOnASlot) {
  Code eight;
  for (unsigned i = 0; i < 8; ++i) eight = eight + issue_store(x, i);
  EXPECT_EQ(fault_of(Shader().thread({}, eight)), "");
  EXPECT_THAT(fault_of(Shader().thread({}, eight + issue_store(x, 8))), HasSubstr("more than 8"));
}

TEST(BrokenCode, AStrayAddress) {
  const auto far = static_cast<Location>(500);
  EXPECT_THAT(fault_of(Shader().thread({}, store(far, 1))), HasSubstr("stray address 0x17d0"));
  EXPECT_THAT(fault_of(Shader().thread({}, local_store(far, 1))),
              HasSubstr("stray threadgroup address"));
}

TEST(BrokenCode, SoftFaultsExcuseOnlyAStrayLoad) {
  const auto far = static_cast<Location>(500);
  const auto run_softly = [](const Code& code) {
    const Shader shader = Shader().thread({}, code);
    agx::Launch launch = shader.launch();
    launch.soft_faults = true;
    return explore(launch, shader.watched());
  };
  const Code stray_load = set(in(r0), 7) + load(r0, far);
  EXPECT_THAT(fault_of(Shader().thread({}, stray_load)), HasSubstr("stray address"));
  EXPECT_THAT(run_softly(stray_load).outcomes, ::testing::ElementsAre(Outcome{0}));
  for (const Code& broken : {store(far, 1), atomic(r0, AtomicOp::add, far, 1), local_load(r0, far),
                             issue_load(r0, far) + set(in(r0), 1)}) {
    EXPECT_TRUE(run_softly(broken).fault);
  }
}

TEST(BrokenCode, IsFoundOnAPathThatOnlyAWeakOutcomeTakesAndOutranksASpin) {
  const Code reader =
      load(r0, y) + load(r1, x) +
      if_equal(in(r0), 1, if_equal(in(r1), 0, store(static_cast<Location>(500), 1)));
  const Exploration result =
      across_threadgroups({store(x, 1) + store(y, 1), reader, spin_until_set(z)}).run();
  ASSERT_TRUE(result.fault);
  EXPECT_FALSE(result.fault->kind == Finding::Kind::hang);
  EXPECT_THAT(result.fault->trace, Contains(HasSubstr("stale")));
}

TEST(NoAnswer, AnUnknownInstructionIsNamedWithItsOffsetAndBytes) {
  agx::Launch launch{.main = {0x38, 0x00, 0xff, 0xfe}};
  EXPECT_THAT(undecided(launch), HasSubstr("unknown instruction (fffe) at offset 0x2"));
  launch.main = {0x38, 0x00};
  EXPECT_THAT(undecided(launch), HasSubstr("no `stop`"));
}

TEST(NoAnswer, AKnownInstructionWithAnUnknownMeaning) {
  EXPECT_THAT(undecided(words(std::array{static_cast<agx::BarrierWord>(0x11)})),
              AllOf(HasSubstr("(f511) at offset"), HasSubstr("does not model")));
  EXPECT_THAT(
      undecided(
          {{.op = Op::get_sr, .dest = in(r0), .special = static_cast<agx::SpecialRegister>(20)}}),
      HasSubstr("special register"));
}

TEST(NoAnswer, PastALimit) {
  const Code count{{.op = Op::iadd, .dest = in(r1), .src = {in(r1), immediate(1)}}};
  EXPECT_THAT(undecided(set(in(r0), 0) + repeat_while_equal(r0, 0, count)),
              HasSubstr("limit: search cut off"));
  EXPECT_THAT(undecided(across_threadgroups(
                            {repeat_while_equal(r0, 0, store(x, 1) + load(r0, y)), load(r0, x)})
                            .launch()),
              AllOf(HasSubstr("limit: "), HasSubstr("more than 200 times")));
  EXPECT_THAT(undecided(agx::Launch{.threadgroups = {65536, 65536, 1}}),
              HasSubstr("limit: the launch has more than 1024 SIMD-groups"));
}

TEST(Trace, ShowsTheStaleRead) {
  const Shader shader =
      across_threadgroups({store(x, 1) + store(y, 1), load(r0, y) + device_fence() + load(r1, x)});
  const Trace trace = trace_to(shader.launch(), shader.watched(), {1, 0});
  EXPECT_THAT(trace, Contains(AllOf(HasSubstr("threadgroup 1"), HasSubstr("load r9"),
                                    HasSubstr("reads [0x1000] = 0, stale: 1 has been written"))));
  EXPECT_THAT(trace, Contains(HasSubstr("device barrier")));
}

TEST(Trace, SaysWhenABarrierMissesAnAccess) {
  const Shader shader = across_threadgroups({issue_store(x, 1) + device_fence() + store(y, 1),
                                             load(r0, y) + device_fence() + load(r1, x)});
  EXPECT_THAT(trace_to(shader.launch(), shader.watched(), {1, 0}),
              Contains(AllOf(HasSubstr("threadgroup 0"), HasSubstr("not waited for"))));
}

TEST(Trace, PutsALastBarrierAfterTheReadsThatItDidNotReach) {
  const Shader shader =
      across_threadgroups({store(x, 1) + device_fence(), device_fence() + load(r0, x)});
  EXPECT_THAT(trace_to(shader.launch(), shader.watched(), {0}).back(),
              AllOf(HasSubstr("threadgroup 0"), HasSubstr("device barrier")));
}

}  // namespace
}  // namespace litmus::interpreter::rig
