#include "results/claims.h"

#include <gmock/gmock.h>

#include "results/run_log.h"
#include "tests/results/samples.h"

namespace litmus::results {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

Status asserted(TestResult result) {
  assert_claims(result);
  return result.status;
}

TEST(Claims, APossibleHangIsOnItsOwnLineAndInTheSummary) {
  RunLog log(sample_heading().environment, false);
  EXPECT_THAT(log.add({.name = "lock", .status = Status::pass, .may_hang = true}),
              HasSubstr("lock: pass; an execution may hang"));
  log.add({.name = "barrier", .status = Status::skip, .may_hang = true});
  EXPECT_THAT(log.closing(), AllOf(HasSubstr("In 2 tests an execution may hang"),
                                   HasSubstr("fair scheduling is assumed. The first: lock\n")));
}

TEST(Claims, AssertFailsAHangOrARaceButNotInAKhronosTest) {
  EXPECT_EQ(asserted({.status = Status::pass, .may_hang = true}), Status::fail);
  EXPECT_EQ(asserted({.status = Status::skip, .may_hang = true}), Status::fail);
  EXPECT_EQ(asserted({.status = Status::racy, .racy = true}), Status::fail);
  EXPECT_EQ(asserted({.file = "a.TEST", .status = Status::racy, .may_hang = true}), Status::racy);
}

TEST(Claims, ThinAirLeavesOnlyAClaimThatHoldsUndecided) {
  TestResult result{.status = Status::pass, .condition_holds = true, .thin_air = true};
  EXPECT_EQ(asserted(result), Status::pass);
  result.is_claim = true;
  EXPECT_EQ(asserted(result), Status::error);
  result.condition_holds = false;
  EXPECT_EQ(asserted(result), Status::fail);
}

TEST(Claims, ATestSkippedForWantOfChainsIsNotAccused) {
  EXPECT_EQ(asserted({.status = Status::skip, .racy = true, .is_claim = true}), Status::skip);
}

}  // namespace
}  // namespace litmus::results
