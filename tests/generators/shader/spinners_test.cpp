#include <gmock/gmock.h>

#include "generators/shader/stress/written_spins.h"
#include "tests/generators/shader/support/texts.h"

namespace litmus::generators {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr Stress two_cores{.quorum = 2, .writer_patience = 1000};

std::string awaits(const std::string& flag) {
  return "LC0:; ld.atom.dv.sc0 r0, " + flag + "; beq r0, 0, LC0; ";
}
std::string raises(const std::string& flag) { return "st.atom.dv.sc0 " + flag + ", 1; "; }

Spinners spinners_of(const std::vector<testing::ThreadText>& threads,
                     const Stress& stress = two_cores, const char* extensions = "") {
  return find_spinners(make_runnable(testing::test_of(threads, "", extensions)).value().test,
                       stress);
}

const std::vector<testing::ThreadText> across_workgroups{{"sg 0, wg 0", raises("x")},
                                                         {"sg 0, wg 1", awaits("x")}};

TEST(Spinners, OneThatWaitsForAnotherWorkgroupRunsAsWritten) {
  const Spinners found = spinners_of(across_workgroups);
  EXPECT_THAT(found.as_written, ElementsAre(ThreadId{1}));
  EXPECT_THAT(found.bounded, IsEmpty());
}

TEST(Spinners, NoneRunsAsWrittenUnlessTheWriterCanBeKnownToRun) {
  for (const auto& [found, why] :
       {std::pair{spinners_of(across_workgroups, {}), "could hang the device"},
        {spinners_of(across_workgroups, {.quorum = 1, .writer_patience = 1}), "runs 1 at once"},
        {spinners_of(across_workgroups, two_cores, "stage vertex;"), "a draw"},
        {spinners_of({{"sg 0, wg 0", raises("x")}, {"sg 1, wg 0", awaits("x")}}),
         "own workgroup"}}) {
    EXPECT_THAT(found.as_written, IsEmpty()) << why;
    EXPECT_THAT(found.bounded, ElementsAre(ThreadId{1})) << why;
    EXPECT_THAT(found.why_bounded, HasSubstr(why));
  }
}

TEST(Spinners, ACountedLoopIsNoSpin) {
  const Spinners found =
      spinners_of({{"sg 0, wg 0", raises("x")},
                   {"sg 0, wg 1", "LC0:; ld.atom.dv.sc0 r0, x; add r1, r1, 1; blt r1, 3, LC0"}},
                  {});
  EXPECT_THAT(found.bounded, IsEmpty());
}

TEST(Spinners, AValueIsFollowedThroughArithmetic) {
  const Spinners found =
      spinners_of({{"sg 0, wg 0", raises("x")},
                   {"sg 0, wg 1", "LC0:; ld.atom.dv.sc0 r0, x; add r1, r0, 1; beq r1, 1, LC0"}});
  EXPECT_THAT(found.as_written, ElementsAre(ThreadId{1}));
}

TEST(Spinners, OnlyTheOneThatWaitsWithinItsWorkgroupKeepsItsBound) {
  const Spinners found = spinners_of({{"sg 0, wg 0", raises("x")},
                                      {"sg 0, wg 1", awaits("x") + raises("y")},
                                      {"sg 1, wg 1", awaits("y")}});
  EXPECT_THAT(found.as_written, ElementsAre(ThreadId{1}));
  EXPECT_THAT(found.bounded, ElementsAre(ThreadId{2}));
}

// If P2 comes before P0, all three wait for each other.
TEST(Spinners, SoDoesOneThatWaitsForItsWorkgroupByWayOfAnother) {
  const Spinners found = spinners_of({{"sg 0, wg 0", raises("x")},
                                      {"sg 0, wg 1", awaits("x") + raises("y")},
                                      {"sg 1, wg 0", awaits("y")}});
  EXPECT_THAT(found.as_written, ElementsAre(ThreadId{1}));
  EXPECT_THAT(found.bounded, ElementsAre(ThreadId{2}));
}

TEST(Spinners, ATestThatMayHangKeepsItsBounds) {
  const Spinners found = spinners_of(
      {{"sg 0, wg 0", raises("x") + "st.atom.dv.sc0 x, 0"}, {"sg 0, wg 1", awaits("x")}});
  EXPECT_THAT(found.as_written, IsEmpty());
  EXPECT_THAT(found.why_bounded, HasSubstr("not sure to end"));
}

}  // namespace
}  // namespace litmus::generators
