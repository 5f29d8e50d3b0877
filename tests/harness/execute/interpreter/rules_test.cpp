// Each memory rule in both directions: what it forbids, and what appears once it is taken out.
#include <gtest/gtest.h>

#include "tests/harness/execute/interpreter/rig.h"

namespace litmus::interpreter::rig {
namespace {

using agx::AtomicOp;

Shader message_passing(const Code& release, const Code& acquire,
                       Place reader = {.threadgroup = 1}) {
  return Shader()
      .thread({}, store(x, 1) + release + store(y, 1))
      .thread(reader, load(r0, y) + acquire + load(r1, x));
}

const Outcome flag_without_data{1, 0};

Code without(Code code, std::size_t index) {
  code.erase(code.begin() + static_cast<std::ptrdiff_t>(index));
  return code;
}

TEST(Relaxed, EveryClassicShapeIsWeakAcrossThreadgroupsUntilItIsFenced) {
  for (const bool fenced : {false, true}) {
    const Code f = fenced ? device_fence() : Code{};
    const auto pair = [](const Code& a, const Code& b) { return across_threadgroups({a, b}); };
    EXPECT_NE(fenced, reaches(message_passing(f, f), flag_without_data));
    EXPECT_NE(fenced,
              reaches(pair(store(x, 1) + f + load(r0, y), store(y, 1) + f + load(r0, x)), {0, 0}))
        << "SB";
    EXPECT_NE(fenced,
              reaches(pair(load(r0, x) + f + store(y, 1), load(r0, y) + f + store(x, 1)), {1, 1}))
        << "LB";
    EXPECT_NE(fenced,
              reaches(pair(store(x, 2) + f + store(y, 1), load(r0, y) + f + store(x, 1)).watch(x),
                      {1, 2}))
        << "S";
    EXPECT_NE(fenced,
              reaches(pair(store(x, 1) + f + store(y, 1), store(y, 2) + f + load(r0, x)).watch(y),
                      {0, 2}))
        << "R";
    EXPECT_NE(
        fenced,
        reaches(
            pair(store(x, 2) + f + store(y, 1), store(y, 2) + f + store(x, 1)).watch(x).watch(y),
            {2, 2}))
        << "2+2W";
    EXPECT_NE(fenced,
              reaches(across_threadgroups({store(x, 1), store(y, 1), load(r0, x) + f + load(r1, y),
                                           load(r0, y) + f + load(r1, x)}),
                      {1, 0, 1, 0}))
        << "IRIW";
  }
}

TEST(Relaxed, AValueIsLoadedBeforeItIsUsed) {
  const auto copy = [](Location from, Location to) {
    return load(r0, from) + if_equal(in(r0), 1, store(to, 1));
  };
  EXPECT_EQ(across_threadgroups({copy(x, y), copy(y, x)}).run().outcomes,
            (std::vector<Outcome>{{0, 0}}));
}

TEST(Coherence, AGroupsAccessesToOneWordKeepTheirOrderWithNoWait) {
  for (const bool coherent : {false, true}) {
    const Shader shader =
        across_threadgroups({issue_store(x, 1, coherent) + issue_store(x, 2, coherent),
                             issue_load(r0, x, coherent) + issue_load(r1, x, coherent)})
            .watch(x);
    EXPECT_EQ(
        shader.run().outcomes,
        (std::vector<Outcome>{{0, 0, 2}, {0, 1, 2}, {0, 2, 2}, {1, 1, 2}, {1, 2, 2}, {2, 2, 2}}));
  }
}

TEST(Coherence, LanesOfOneGroupShareThatOrder) {
  EXPECT_FALSE(reaches(
      Shader().thread({}, store(x, 1, non_coherent)).thread({.lane = 5}, load(r0, x, non_coherent)),
      {0}));
}

TEST(Atomics, AreIndivisible) {
  const Code add = atomic(r0, AtomicOp::add, x, 1);
  EXPECT_EQ(across_threadgroups({add, add}).watch(x).run().outcomes,
            (std::vector<Outcome>{{0, 1, 2}, {1, 0, 2}}));
  EXPECT_EQ(across_threadgroups({add, store(x, 5)}).watch(x).run().outcomes,
            (std::vector<Outcome>{{0, 5}, {5, 6}}));
  const Code claim = atomic(r0, AtomicOp::compare_exchange, x, 7, 0);
  EXPECT_EQ(across_threadgroups({claim, claim}).run().outcomes,
            (std::vector<Outcome>{{0, 7}, {7, 0}}));
}

TEST(Atomics, OneThatChangesNothingStillOrdersItsNeighbours) {
  const Code writer = store(x, 1) + device_fence() + atomic(r0, AtomicOp::add, y, 0);
  const Code reader = atomic(r0, AtomicOp::add, y, 1) + device_fence() + load(r1, x);
  EXPECT_FALSE(reaches(across_threadgroups({writer, reader}), {0, 0, 0}));
  EXPECT_TRUE(reaches(across_threadgroups({writer, reader}), {1, 0, 0}));
}

TEST(DeviceBarrier, NeedsEveryWordOnBothSides) {
  for (std::size_t word = 0; word < agx::device_barrier.size(); ++word) {
    const Code broken = without(device_fence(), word);
    EXPECT_TRUE(reaches(message_passing(broken, device_fence()), flag_without_data)) << word;
    EXPECT_TRUE(reaches(message_passing(device_fence(), broken), flag_without_data)) << word;
  }
}

TEST(DeviceBarrier, CoversOnlyWhatWasWaitedFor) {
  const Code writer = store(x, 1) + device_fence() + store(y, 1);
  const Code reader = load(r0, y) + device_fence() + load(r1, x);
  EXPECT_TRUE(reaches(
      across_threadgroups({issue_store(x, 1) + device_fence() + wait() + store(y, 1), reader}),
      flag_without_data));
  EXPECT_TRUE(
      reaches(across_threadgroups({writer, issue_load(r0, y) + device_fence() + load(r1, x)}),
              flag_without_data));
}

TEST(DeviceBarrier, DoesNotHelpAnAccessWithoutTheCoherentBits) {
  const auto shader = [](bool store_bits, bool load_bits) {
    return across_threadgroups({store(x, 1, store_bits) + device_fence() + store(y, 1),
                                load(r0, y) + device_fence() + load(r1, x, load_bits)});
  };
  EXPECT_TRUE(reaches(shader(non_coherent, true), flag_without_data));
  EXPECT_TRUE(reaches(shader(true, non_coherent), flag_without_data));
}

TEST(DeviceBarrier, APlainStoreFollowsWhatWasAcquiredAndAPlainLoadPrecedesWhatWasReleased) {
  const Code second = load(r0, y) + device_fence() + if_equal(in(r0), 1, store(x, 2, non_coherent));
  EXPECT_FALSE(reaches(
      across_threadgroups({store(x, 1) + device_fence() + store(y, 1), second}).watch(x), {1, 1}));
  EXPECT_FALSE(reaches(
      across_threadgroups({load(r0, x, non_coherent) + device_fence() + store(y, 1), second}),
      {2, 1}));
}

TEST(DeviceBarrier, CarriesWhatWasReadOrLearned) {
  const Code reader = load(r0, y) + device_fence() + load(r1, x);
  const Code relay = device_fence() + store(y, 1);
  EXPECT_FALSE(reaches(across_threadgroups({store(x, 1), load(r0, x) + relay, reader}), {1, 1, 0}));
  EXPECT_FALSE(reaches(Shader()
                           .thread({}, store(x, 1) + threadgroup_fence() + store(z, 1))
                           .thread({.group = 1}, load(r0, z) + relay)
                           .thread({.threadgroup = 1}, reader),
                       {1, 1, 0}));
}

TEST(DeviceBarrier, ReachesThroughAReleaseSequence) {
  EXPECT_FALSE(reaches(across_threadgroups({store(x, 1) + device_fence() + store(y, 1),
                                            atomic(r0, AtomicOp::add, y, 1),
                                            load(r0, y) + device_fence() + load(r1, x)}),
                       {1, 2, 0}));
}

TEST(ThreadgroupBarrier, OrdersSimdGroupsButNotThreadgroups) {
  const Code f = threadgroup_fence();
  EXPECT_FALSE(reaches(message_passing(f, f, {.group = 1}), flag_without_data));
  EXPECT_TRUE(reaches(message_passing({}, f, {.group = 1}), flag_without_data));
  EXPECT_TRUE(reaches(message_passing(f, {}, {.group = 1}), flag_without_data));
  EXPECT_TRUE(reaches(message_passing(f, f), flag_without_data));
}

TEST(ThreadgroupBarrier, CoversPlainAccessesBehindAFlagInThreadgroupMemory) {
  const auto shader = [](const Code& f) {
    return within_a_threadgroup({store(x, 1, non_coherent) + f + local_store(y, 1),
                                 local_load(r0, y) + f + load(r1, x, non_coherent)});
  };
  EXPECT_FALSE(reaches(shader(threadgroup_fence()), flag_without_data));
  EXPECT_TRUE(reaches(shader({}), flag_without_data));
}

TEST(ThreadgroupMemory, IsInOrderAndEachThreadgroupsOwn) {
  const std::vector<Code> threads{local_store(x, 0) + local_store(x, 1) + local_store(y, 1),
                                  local_load(r0, y) + local_load(r1, x)};
  EXPECT_FALSE(reaches(within_a_threadgroup(threads), flag_without_data));
  EXPECT_TRUE(reaches(within_a_threadgroup(threads), {1, 1}));
  EXPECT_FALSE(reaches(across_threadgroups(threads), {1, 1}));
}

TEST(ExecutionBarrier, PassesOnOnlyWhatWasPublished) {
  const auto shader = [](const Code& barrier) {
    return Shader()
        .thread({}, store(x, 1, non_coherent))
        .everyone(barrier)
        .thread({.group = 1}, load(r0, x, non_coherent));
  };
  EXPECT_FALSE(reaches(shader(threadgroup_fence() + execution_barrier()), {0}));
  EXPECT_TRUE(reaches(shader(execution_barrier()), {0}));
  EXPECT_TRUE(reaches(shader(threadgroup_fence()), {0}));
}

TEST(ExecutionBarrier, PassesOnWhatOneGroupAcquired) {
  EXPECT_FALSE(reaches(Shader()
                           .thread({.threadgroup = 1}, store(x, 1) + device_fence() + store(y, 1))
                           .thread({}, load(r0, y) + device_fence())
                           .everyone(execution_barrier())
                           .thread({.group = 1}, load(r0, x)),
                       flag_without_data));
}

TEST(Barriers, DoNothingWithNoActiveLane) {
  const Code skipped = if_equal(agx::immediate(0), 1, device_fence() + execution_barrier());
  EXPECT_TRUE(reaches(message_passing(skipped, device_fence()), flag_without_data));
}

TEST(Images, AWriteIsCompleteAfterAllFourWords) {
  const auto shader = [](const Code& between) {
    return Shader().thread({}, image_write(x, 1) + between + image_load(r0, x));
  };
  EXPECT_FALSE(reaches(shader(image_words()), {0}));
  for (std::size_t word = 0; word < agx::image_barrier.size(); ++word) {
    EXPECT_TRUE(reaches(shader(wait() + without(image_words(), word)), {0})) << word;
  }
}

TEST(Images, ABarrierCoversTheWritesThatItsOwnImageWordsComplete) {
  const auto shader = [](const Code& release) {
    return across_threadgroups({image_write(x, 1) + release + store(y, 1),
                                load(r0, y) + device_fence() + image_words() + image_load(r1, x)});
  };
  EXPECT_FALSE(reaches(shader(device_fence() + image_words()), flag_without_data));
  EXPECT_TRUE(reaches(shader(device_fence()), flag_without_data));
  EXPECT_TRUE(reaches(shader(image_words()), flag_without_data));
}

TEST(Images, AControlBarrierNeedsTheWordsOnBothSidesOfItsExecutionBarrier) {
  const auto shader = [](const Code& barrier) {
    return Shader()
        .thread({}, image_write(x, 1))
        .everyone(barrier)
        .thread({.group = 1}, image_load(r0, x));
  };
  const std::span all(agx::image_barrier);
  const Code barrier =
      threadgroup_fence() + words(all.first(2)) + execution_barrier() + words(all.last(2));
  EXPECT_FALSE(reaches(shader(barrier), {0}));
  for (std::size_t part = 0; part < barrier.size(); ++part) {
    EXPECT_TRUE(reaches(shader(without(barrier, part)), {0})) << part;
  }
}

// An image atomic whose semantics name only buffers is still ordered by a barrier over buffers.
TEST(Images, ALoadLearnsFromABarrierWithNoImageWords) {
  EXPECT_FALSE(
      reaches(across_threadgroups({image_write(x, 1) + image_words() + device_fence() + store(y, 1),
                                   load(r0, y) + device_fence() + image_load(r1, x)}),
              flag_without_data));
}

TEST(Images, ALoadCanMissItsOwnGroupsAtomicWithoutTheWordsAfterIt) {
  EXPECT_TRUE(
      reaches(Shader().thread({}, atomic(r0, AtomicOp::add, x, 1) + image_load(r1, x)), {0, 0}));
}

TEST(Images, WordsThatComeAfterAReadDoNotHelpIt) {
  EXPECT_TRUE(reaches(
      across_threadgroups({image_write(x, 1) + issue_load(r0, x) + image_words(), store(x, 2)}),
      {0}));
}

TEST(Images, LoadsOfOneTexelKeepTheirOrder) {
  EXPECT_FALSE(reaches(
      across_threadgroups({image_write(x, 1), image_load(r0, x) + image_load(r1, x)}), {1, 0}));
}

TEST(Images, ShareMemoryWithBuffers) {
  const Code code = image_write(y, 4) + image_words() + atomic(r0, AtomicOp::add, y, 1) +
                    words(agx::after_image_atomic) + image_load(r1, y);
  EXPECT_EQ(Shader().thread({}, code).run().outcomes, (std::vector<Outcome>{{4, 5}}));
}

}  // namespace
}  // namespace litmus::interpreter::rig
