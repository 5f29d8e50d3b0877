#include "litmus/control_flow.h"

#include <gmock/gmock.h>

#include "litmus/format/format.h"
#include "litmus/validate.h"

namespace litmus {
namespace {

using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::IsEmpty;
using ::testing::SizeIs;
using ::testing::StartsWith;

// Positions 0 to 2 spin, and 3 jumps past 4.
litmus::Test spin_then_skip() {
  return parse_litmus(R"(Vulkan t {} P0@sg 0, wg 0, qf 0;
      LC0:; ld.atom.acq.dv.sc0.semsc0 r0, x; beq r0, 0, LC0;
      goto LC1; st.sc0 y, 1; LC1:;)",
                      "t");
}

TEST(ControlFlowGraph, FollowsJumpsBothWays) {
  const litmus::Test test = spin_then_skip();
  const ControlFlow flow(test.threads[0].instructions);
  EXPECT_EQ(flow.target(1), 1);
  EXPECT_EQ(flow.target(2), 0);
  EXPECT_EQ(flow.target(3), 5);
  EXPECT_EQ(flow.back_edges(), 1);
  EXPECT_THAT(flow.crossed_by(2), SizeIs(2));
  EXPECT_THAT(flow.reachable_from(2), ElementsAre(true, true, true, true, false, true));
  EXPECT_THAT(flow.skippable(), ElementsAre(false, false, false, false, true, false));
  EXPECT_THAT(flow.pieces(), ElementsAre(SizeIs(3), SizeIs(3)));
}

TEST(Validate, NamesEachDefectOfATestThatWasNeverText) {
  litmus::Test test = spin_then_skip();
  EXPECT_THAT(validate(test), IsEmpty());
  test.threads[0].starts_as_helper = true;
  test.threads[0].instructions[1].semantics.classes = {};
  test.threads[0].instructions.pop_back();
  const auto expects = [](const char* what) { return Field(&Defect::expected, StartsWith(what)); };
  EXPECT_THAT(validate(test),
              ElementsAre(expects("a helper only"), expects("at least one of semsc0"),
                          expects("a label of P0")));
  EXPECT_THAT(validate(test).back().parts,
              ElementsAre(Defect::Part(std::pair(ThreadId{0}, std::size_t{3}))));
  EXPECT_THAT(validate({}), ElementsAre(expects("a thread")));
}

}  // namespace
}  // namespace litmus
