// The reductions bring real shapes down to few states. These bounds count states, not time.
#include <gmock/gmock.h>

#include "tests/harness/execute/interpreter/rig.h"

namespace litmus::interpreter::rig {
namespace {

using agx::AtomicOp;
using ::testing::ElementsAre;

Code locked_increment() {
  const auto count = static_cast<Result>(unsaved + 1);
  return repeat_while_equal(unsaved, 1,
                            atomic(unsaved, AtomicOp::exchange, x, 1) + device_fence()) +
         load(count, y) + add(count, agx::immediate(1)) + update_by(AtomicOp::exchange, y, count) +
         wait() + device_fence() + issue_store(x, 0);
}

TEST(Scale, ALockCostsItsSetsOfThreadsAndNotTheirOrders) {
  const Exploration found = across_threadgroups(std::vector(8, locked_increment())).watch(y).run();
  EXPECT_FALSE(found.fault);
  EXPECT_THAT(found.outcomes, ElementsAre(Outcome{8}));
  EXPECT_LT(found.states, 20 * 8 * 256);
}

TEST(Scale, ThreadgroupsThatAreAlikeTakeALockInOneOrder) {
  const Exploration found = Shader().in_every_threadgroup(32, locked_increment()).watch(y).run();
  EXPECT_FALSE(found.fault);
  EXPECT_THAT(found.outcomes, ElementsAre(Outcome{32}));
  EXPECT_LT(found.states, 20 * 32);
}

TEST(Scale, CountersBetweenBarriersTakeOneExecution) {
  const Code barrier = wait() + device_fence() + execution_barrier();
  Shader shader;
  shader
      .everyone(only_in({}, local_store(x, 0)) + barrier + local_update(AtomicOp::add, x, 1) +
                update(AtomicOp::add, y, 1) + barrier)
      .thread({}, local_load(r0, x))
      .thread({.threadgroup = 7, .group = 31, .lane = 31}, {});
  const Exploration found = shader.watch(y).run();
  EXPECT_THAT(found.outcomes, ElementsAre(Outcome{1024, 8 * 1024}));
  EXPECT_EQ(found.states, 0);
}

TEST(Scale, DeviceMemoryHandedOnAtBarriersTakesOneExecution) {
  Shader shader;
  for (unsigned group = 0; group < 32; ++group) {
    shader
        .thread({.group = group}, load(unsaved, x) + add(unsaved, agx::immediate(1)) +
                                      update_by(AtomicOp::exchange, x, unsaved))
        .everyone(wait() + threadgroup_fence() + execution_barrier());
  }
  const Exploration found = shader.watch(x).run();
  EXPECT_THAT(found.outcomes, ElementsAre(Outcome{32}));
  EXPECT_EQ(found.states, 0);
}

}  // namespace
}  // namespace litmus::interpreter::rig
