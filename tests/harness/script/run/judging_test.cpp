// Which results pass, shown by changing what the interpreter gave.
#include <bit>

#include "tests/harness/script/run/running.h"

namespace litmus::script {
namespace {

using ::testing::ElementsAre;

TestResult run_changed(const Script& script, std::function<void(State&)> change) {
  return run_on(tampered({}, {.after = std::move(change)}), script);
}

TestResult run_honestly(const Script& script) { return run_on(harness::open_target({}), script); }

const std::string tickets = R"(
  layout(binding = 0) buffer B { uint next; uint spare; uint ticket[]; };
  void main() { ticket[gl_WorkGroupID.x] = atomicAdd(next, 1); })";

TEST(Judging, AWrongValueIsNamedWithTheAllowedOnes) {
  const Script script = script_from(tickets);
  const TestResult honest = run_honestly(script);
  EXPECT_THAT(honest, Passes());
  EXPECT_THAT(honest.variables, ElementsAre("ticket[0]", "ticket[1]"));
  EXPECT_THAT(honest.allowed, ElementsAre(State{0, 1}, State{1, 0}));
  EXPECT_EQ(honest.observed.value().size(), 2);

  const TestResult wrong = run_changed(script, [](State& words) { words[3] = 7; });
  EXPECT_THAT(wrong, Ends(Status::fail, "ticket[1] = 7, where the model allows 0 or 1"));
  EXPECT_EQ(wrong.finding.value().stage, Finding::Stage::execute);
}

TEST(Judging, WordsThatVaryAreJudgedTogether) {
  EXPECT_THAT(
      run_changed(script_from(tickets), [](State& words) { words[2] = words[3] = 1; }),
      Ends(Status::fail, "ticket[0] = 1, ticket[1] = 1, which the model allows one by one"));
}

TEST(Judging, WhatNobodyWritesMustStay) {
  EXPECT_THAT(run_changed(script_from(tickets), [](State& words) { words[1] = 5; }),
              Ends(Status::fail, "spare = 5, where the model allows 0"));
  EXPECT_THAT(
      run_changed(script_from(tickets, {.groups = "1"}), [](State& words) { words.back() = 5; }),
      Ends(Status::fail, "= 5, where the model allows 0"));
}

TEST(Judging, AFloatMayBeOffByItsErrorAndNoMore) {
  const Script script = script_from(R"(
    layout(binding = 0) buffer B { float a, b, quotient, sum; };
    void main() { quotient = a / b; sum = a + b; })",
                                    {.groups = "1", .buffers = {"0=1,3"}});
  EXPECT_THAT(run_changed(script, [](State& words) { words[2] += 2; }), Passes());
  EXPECT_THAT(run_changed(script, [](State& words) { words[2] += 9; }),
              Ends(Status::fail, "quotient"));
  EXPECT_THAT(run_changed(script, [](State& words) { words[3] += 1; }), Ends(Status::fail, "sum"));
}

TEST(Judging, EitherZeroWillDoForAFloatOnly) {
  const Script script = script_from(R"(
    layout(binding = 0) buffer B { float f; uint u; };
    void main() { f = f * 2; u = u * 2; })",
                                    {.groups = "1"});
  constexpr auto sign = std::bit_cast<Value>(-0.0F);
  EXPECT_THAT(run_changed(script, [](State& words) { words[0] = sign; }), Passes());
  EXPECT_THAT(run_changed(script, [](State& words) { words[1] = sign; }),
              Ends(Status::fail, "u = "));
}

TEST(Judging, AnUndefinedValueMayBeAnything) {
  const Script script = script_from(R"(
    layout(binding = 0) buffer B { uint count, shifted; };
    void main() { shifted = 1u << count; })",
                                    {.groups = "1", .buffers = {"0=40"}});
  EXPECT_THAT(run_changed(script, [](State& words) { words[1] = 12345; }), Passes());
}

const std::string two_runs = R"(#!amber
SHADER compute race GLSL
#version 450
layout(binding = 0) buffer B { uint last, twice; };
void main() { atomicExchange(last, gl_WorkGroupID.x + 1); }
END
SHADER compute double GLSL
#version 450
layout(set = 1, binding = 3) buffer B { uint last, twice; };
void main() { twice = 2 * last; }
END
BUFFER b DATA_TYPE uint32 SIZE 2 FILL 0
PIPELINE compute first
  ATTACH race
  BIND BUFFER b AS storage DESCRIPTOR_SET 0 BINDING 0
END
PIPELINE compute second
  ATTACH double
  BIND BUFFER b AS storage DESCRIPTOR_SET 1 BINDING 3
END
RUN first 2 1 1
RUN second 1 1 1
EXPECT b IDX 4 GE 2
)";

TEST(Judging, EachRunStartsFromEveryMemoryThatTheOneBeforeLeft) {
  const TestResult result = run_honestly(script_from(two_runs));
  EXPECT_THAT(result, Passes());
  EXPECT_THAT(result.allowed, ElementsAre(State{1, 1, 2}, State{2, 2, 4}));
  EXPECT_EQ(result.observed.value().size(), 2);
  const auto forget_the_first = [](State& words) { words = words[1] == 0 ? words : State{1, 2}; };
  EXPECT_THAT(run_changed(script_from(two_runs), forget_the_first),
              Ends(Status::fail, "last after run 1 = 2, last after run 2 = 1"));
}

TEST(Judging, AnExpectationIsCheckedOnTheTargetsOwnValue) {
  const Script script = script_from(R"(#!amber
SHADER compute divide GLSL
#version 450
layout(binding = 0) buffer B { float a, b; };
void main() { a /= b; }
END
BUFFER b DATA_TYPE float DATA 1 3 END
PIPELINE compute pipeline
  ATTACH divide
  BIND BUFFER b AS storage DESCRIPTOR_SET 0 BINDING 0
END
RUN pipeline 1 1 1
EXPECT b IDX 0 LE 0.33333335
)");
  EXPECT_THAT(run_honestly(script), Passes());
  const TestResult result = run_changed(script, [](State& words) { words[0] += 2; });
  EXPECT_THAT(result, Ends(Status::fail, "test.amber:13: `EXPECT b IDX 0 LE 0.33333335` is false"));
  EXPECT_EQ(result.finding.value().kind, Finding::Kind::false_claim);
}

TEST(Judging, OnlyResultsThatPassTheFilterAreJudged) {
  Script script = script_from(tickets);
  script.filter = {
      .runs_before = 1,
      .slots = {{BufferId{0}, 8}},
      .predicate = {.kind = Predicate::Kind::compare, .left = {0}, .right = {.bits = 1}}};
  const TestResult honest = run_honestly(script);
  EXPECT_THAT(honest, Passes());
  EXPECT_EQ(honest.observed.value().size(), 1);
  EXPECT_THAT(run_changed(script, [](State& words) { words[3] = 1; }),
              Ends(Status::fail, "ticket[1] = 1"));
  EXPECT_THAT(run_changed(script, [](State& words) { words[2] = 0; }),
              Ends(Status::inconclusive, "filter"));
}

TEST(Judging, AShaderAtFaultIsNotRun) {
  const auto refuse = [](generators::Dispatch&) { ADD_FAILURE() << "it was run"; };
  const harness::Target target = tampered({}, {.before = refuse});
  const std::string block = "layout(binding = 0) buffer B { uint x; };";
  EXPECT_EQ(run_on(target, script_from(block + "void main() { x += 1; }")).status, Status::racy);
  const TestResult hang =
      run_on(target, script_from(block + "void main() { while (atomicOr(x, 0) == 0) {} }"));
  EXPECT_EQ(hang.status, Status::fail);
  EXPECT_EQ(hang.finding.value().stage, Finding::Stage::plan);
}

}  // namespace
}  // namespace litmus::script
