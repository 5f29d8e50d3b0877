#include <fmt/core.h>

#include "tests/harness/script/lower/explored.h"

namespace litmus::script::testing {
namespace {

TEST(LowerControlFlow, LoopsBreakAndContinue) {
  EXPECT_THAT(results(glsl(R"(void main() {
    uint sum = 0;
    for (uint i = 0; i < 10; ++i) {
      if (i == id) continue;
      if (i == 5) break;
      uint j = 0;
      do { sum += i; } while (++j < 2);
    }
    o[id] = sum; })",
                           3),
                      3),
              ElementsAre(20, 18, 16));
}

TEST(LowerControlFlow, SwitchFallsThrough) {
  EXPECT_THAT(results(glsl(R"(void main() {
    uint x = 0;
    switch (int(id) - 1) { case 2: x += 1; case -1: x += 10; break; default: x += 100; case 0: case 7: x += 1000; }
    o[id] = x; })",
                           4),
                      4),
              ElementsAre(10, 1000, 1100, 11));
}

TEST(LowerControlFlow, CallsReturnEarlyAndWriteTheirParameters) {
  EXPECT_THAT(results(glsl(R"(
    uint root(uint n, out uint rest) {
      for (uint i = 0;; ++i) if ((i + 1) * (i + 1) > n) { rest = n - i * i; return i; }
    }
    void main() { uint a, b; o[0] = root(o[0] + 27, a) + root(10, b); o[1] = a; o[2] = b; })"),
                      3),
              ElementsAre(8, 2, 1));
}

TEST(LowerControlFlow, PhisAreCopiedAtOnce) {
  const Script script = assembled({.body = R"(
    OpBranch %loop
    %loop = OpLabel
    %a = OpPhi %uint %c1 %entry %b %loop
    %b = OpPhi %uint %c2 %entry %c %loop
    %c = OpPhi %uint %c3 %entry %a %loop
    %i = OpPhi %uint %c0 %entry %next %loop
    %next = OpIAdd %uint %i %c1
    %more = OpULessThan %bool %next %c3
    OpLoopMerge %done %loop None
    OpBranchConditional %more %loop %done
    %done = OpLabel
    OpStore %o0 %a
    OpStore %o1 %b
    OpStore %o2 %c
    OpStore %o3 %i)"});
  EXPECT_THAT(results(script, 4), ElementsAre(3, 1, 2, 2));
}

TEST(LowerControlFlow, ALoadKeepsItsValueWhenTheVariableChanges) {
  EXPECT_THAT(results(glsl(R"(void main() {
    uint a[2] = uint[](o[0] + 1, 2), x = o[1] + 5;
    uint y = x++, first = a[0];
    a[id] = 9;
    o[0] = x; o[1] = y; o[2] = first; o[3] = a[0]; })"),
                      4),
              ElementsAre(6, 5, 1, 9));
}

TEST(LowerControlFlow, EachCallFindsItsVariablesUndefined) {
  const Explored run(glsl(R"(
    uint f(uint i) { uint x; if (i == 0) x = 7; return x; }
    void main() { for (uint i = 0; i < 2; ++i) o[i] = f(i); })"));
  EXPECT_THAT(run.values(0), ElementsAre(operational::Scalar{7}));
  EXPECT_EQ(run.values(1).at(0).error, operational::any_value);
}

TEST(LowerControlFlow, LanesMeetAgainAfterABranchAndInEachLap) {
  EXPECT_THAT(results(glsl(R"(void main() {
    uint x = id < 1 ? subgroupAdd(1) : subgroupAdd(10);
    x += subgroupAdd(100);
    for (uint i = 0; i < 2; ++i) { if (i == id) continue; x += subgroupAdd(1000); }
    o[id] = x; })",
                           3),
                      3),
              ElementsAre(2301, 2320, 4320));
}

TEST(LowerControlFlow, OnlyBackEdgesGoBackwards) {
  const Explored run(glsl(R"(
    uint f(uint n) { while (n > 3) { if (n == 9) return 1; n -= 2; } return n; }
    void main() { for (uint i = 0; i < o[1]; ++i) { if (i == 2) continue; o[0] += f(i); } })"));
  const std::vector<operational::Step>& steps = run.lowered.workload.dispatches[0].code.steps;
  unsigned backwards = 0;
  for (std::size_t at = 0; at < steps.size(); ++at) {
    using enum operational::Step::Kind;
    backwards += (steps[at].kind == jump || steps[at].kind == branch) && steps[at].target <= at;
  }
  EXPECT_EQ(backwards, 2);
}

TEST(LowerControlFlow, AnEmptyLoopHangs) {
  EXPECT_EQ(Explored(glsl("void main() { o[0] = 1; while (true) {} }")).fault(), "hang");
}

TEST(LowerControlFlow, CallsThatMultiplyPassALimit) {
  for (const std::string body : {"", "o[0]++;"}) {
    std::string text = "void f0() {" + body + "}\n";
    for (int i = 1; i < 40; ++i)
      text += fmt::format("void f{0}() {{ f{1}(); f{1}(); }}\n", i, i - 1);
    EXPECT_THROW((void)lower_script(glsl(text + "void main() { f39(); }")), LimitExceeded);
  }
}

}  // namespace
}  // namespace litmus::script::testing
