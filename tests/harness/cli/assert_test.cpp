// What the commands say of a test's own claim, with and without --assert.
#include "tests/harness/cli/shell.h"

namespace litmus::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

class Assert : public Shell {
 protected:
  // Each thread copies the other's location, so a value may come out of thin air.
  void write_copies(const std::string& file, const std::string& condition) const {
    write(file, R"(Vulkan copies
{ x=0; y=0; }
P0@sg 0, wg 0, qf 0  | P1@sg 0, wg 1, qf 0  ;
ld.atom.dv.sc0 r0, y | ld.atom.dv.sc0 r0, x ;
st.atom.dv.sc0 x, r0 | st.atom.dv.sc0 y, r0 ;
add r1, r0, 1        |                      ;
)" + condition);
  }

  void write_message_passing(const std::string& file, const std::string& condition) const {
    const std::string test = message_passing();
    write(file, test.substr(0, test.find("exists")) + condition);
  }
};

TEST_F(Assert, AFalseClaimIsNamedAndFailsOnlyWhenAsserted) {
  write_message_passing("false.litmus", "forall (P1:r0 == 1)");
  write_message_passing("true.litmus", "~exists (P1:r0 == 2)");
  write_message_passing("question.litmus", "exists (P1:r0 == 2)");
  const auto named =
      HasSubstr("In 1 test the `forall` or `~exists` is false. The first: ./false.litmus\n");
  EXPECT_THAT(expect(0, "litmus run .").out,
              AllOf(named, HasSubstr("./false.litmus: pass; the `forall`")));
  const Finished check = expect(0, "litmus check .");
  EXPECT_THAT(check.err, named);
  EXPECT_THAT(expect(1, "litmus check . --assert").out, Not(HasSubstr("is false")));
  EXPECT_THAT(expect(1, "litmus run . --assert").out, AllOf(named, HasSubstr("FAILED: 1 of 3")));
  expect(1, "litmus run . --assert | sed -n 's/^ *replay: *//p' | bash");
  expect(0, "litmus run true.litmus question.litmus --assert");

  sh("for k in 1 2; do litmus run . --assert --shard $k/2 --json $k.json; done");
  EXPECT_THAT(expect(1, "litmus merge 1.json 2.json").out, named);
}

TEST_F(Assert, ALockThatIsNeverReleasedMayHang) {
  write("lock.litmus", R"(Vulkan lock
    { l=0; }
    P0@sg 0, wg 0, qf 0   | P1@sg 0, wg 1, qf 0 ;
    rmw.dv.sc0 r0, l, 1   | LC0: ;
                          | rmw.dv.sc0 r0, l, 1 ;
                          | bne r0, 0, LC0 ;
    forall l == 1)");
  EXPECT_THAT(expect(0, "litmus check lock.litmus").out, HasSubstr("Flag may-hang\n"));
  expect(0, "litmus run lock.litmus --json r.json");
  EXPECT_TRUE(report("r.json").tests.at(0).may_hang);
  EXPECT_THAT(expect(0, "litmus explain lock.litmus").out, HasSubstr("How it can hang:"));
  expect(1, "litmus check --assert lock.litmus");
}

TEST_F(Assert, AClaimOverThinAirIsUndecided) {
  write_copies("thin.litmus", "~exists (P0:r1 == 9)");
  EXPECT_THAT(expect(0, "litmus check . --json -").out, HasSubstr("\"thin_air\":true"));
  EXPECT_THAT(expect(3, "litmus check . --assert").err, HasSubstr("undecided"));
  EXPECT_THAT(expect(3, "litmus run . --assert").out,
              AllOf(HasSubstr("undecided"), Not(HasSubstr("PASSED"))));
}

TEST_F(Assert, ARaceFailsUnlessAKhronosTestExpectsIt) {
  write("race.litmus", data_race);
  write("race.TEST",
        "NEWWG\nNEWSG\nNEWTHREAD\nst.sc0 x = 1\nNEWSG\nNEWTHREAD\nld.sc0 x\n"
        "SATISFIABLE consistent[X] && #dr>0\n");
  EXPECT_THAT(expect(1, "litmus check race.litmus --assert").err, HasSubstr("races with"));
  expect(1, "litmus run race.litmus --assert");
  expect(0, "litmus check race.TEST --assert");
}

}  // namespace
}  // namespace litmus::testing
