#include "tests/harness/cli/shell.h"

namespace litmus::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

class Explain : public Shell {
 protected:
  void SetUp() override { write("mp.litmus", message_passing()); }

  // The graph as Graphviz has read it.
  std::string drawn(int status, const std::string& arguments) const {
    expect(status, "rm -f g.dot; litmus explain --dot g.dot " + arguments);
    const Finished laid_out = expect(0, "dot -Tcanon g.dot");
    EXPECT_EQ(laid_out.err, "");
    return laid_out.out;
  }
};

TEST_F(Explain, AnAllowedConditionGetsAWitness) {
  expect(0, "sed 's/.acq//; s/.semsc0 r0/ r0/' mp.litmus > weak.litmus");
  EXPECT_THAT(expect(0, "litmus explain weak.litmus").out,
              AllOf(HasSubstr("Why the memory model allows P1:r0=1 P1:r1=0:\n"),
                    HasSubstr("  c reads the value written by b.\n  d reads the initial value.\n"
                              "  No two events synchronize.\n")));
  expect(0, "sed 's/exists.*/forall (P1:r0 == 0)/' mp.litmus > claim.litmus");
  EXPECT_THAT(expect(0, "litmus explain claim.litmus").out, HasSubstr("It ends with P1:r0=1.\n"));
}

TEST_F(Explain, AnOutcomeMayBeWrittenAsAnyOutputWritesIt) {
  const std::string expected = expect(0, "litmus explain mp.litmus --outcome 'P1:r0=1 x=1'").out;
  EXPECT_THAT(expected, AllOf(HasSubstr("allows P1:r0=1 x=1:"), HasSubstr("b synchronizes-with c."),
                              Not(HasSubstr("forbids"))));
  for (const std::string outcome : {"1:r0=1; [x]=1;", "(P1:r0 == 1 /\\ x == 1)", "1:r0=1, x=1"})
    EXPECT_EQ(expect(0, "litmus explain mp.litmus --outcome '" + outcome + "'").out, expected);
}

TEST_F(Explain, AForbiddenOutcomeGetsItsReason) {
  const auto asked = [&](const std::string& outcome) {
    return expect(0, "litmus explain mp.litmus --outcome '" + outcome + "'").out;
  };
  EXPECT_THAT(asked("P1:r0 > P1:r1"),
              AllOf(HasSubstr("forbids P1:r0=1 P1:r1=0:"), HasSubstr("d from-reads a")));
  EXPECT_THAT(asked("x=7"), AllOf(HasSubstr("forbids x=7:"), HasSubstr("No execution gives")));
}

TEST_F(Explain, AnUnknownVariableIsAnsweredWithTheKnownOnes) {
  EXPECT_THAT(expect(2, "litmus explain mp.litmus --outcome P1:r5=1").err,
              AllOf(StartsWith("--outcome:1:4: expected a register of P1"),
                    HasSubstr("This test has P1:r0, P1:r1, x, y.")));
}

TEST_F(Explain, DotDrawsEachKindOfAnswer) {
  write("race.litmus", data_race);
  write("race.comp",
        "#version 450\nlayout(binding = 0) buffer B { uint v; };\n"
        "void main() { v = gl_WorkGroupID.x; }\n");
  EXPECT_THAT(drawn(0, "mp.litmus"), AllOf(HasSubstr("forbids"), HasSubstr("from-reads")));
  EXPECT_THAT(drawn(0, "mp.litmus --outcome P1:r0=1"),
              AllOf(HasSubstr("allows"), HasSubstr("synchronizes-with")));
  EXPECT_THAT(drawn(1, "mp.litmus --mutant release_dropped"), HasSubstr("from-reads"));
  EXPECT_THAT(drawn(0, "mp.litmus --outcome x=7"), HasSubstr("No execution gives"));
  EXPECT_THAT(drawn(0, "race.litmus"), HasSubstr("data-race"));
  EXPECT_THAT(drawn(1, "race.comp"), AllOf(HasSubstr("data-race"), HasSubstr("race.comp:3")));
}

TEST_F(Explain, DotMayGoToStandardOutputButNotOverTheTest) {
  const Finished piped = expect(0, "litmus explain mp.litmus --dot -");
  EXPECT_THAT(piped.out, StartsWith("digraph"));
  EXPECT_THAT(piped.err, HasSubstr("Why the memory model forbids"));
  expect(2, "ln -s mp.litmus g.dot && litmus explain mp.litmus --dot g.dot");
  EXPECT_EQ(read("mp.litmus"), message_passing());
}

TEST_F(Explain, DotSaysWhenThereIsNoGraph) {
  write("fine.comp", "#version 450\nvoid main() {}\n");
  EXPECT_THAT(expect(3, "litmus explain fine.comp --dot g.dot").err, HasSubstr("has no graph"));
  expect(1, "test -e g.dot");
}

}  // namespace
}  // namespace litmus::testing
