#include <fmt/core.h>

#include "tests/harness/script/answer/answers.h"

namespace litmus::script {
namespace {

using enum Finding::Kind;

// The commands begin on line 12. Each of two workgroups, `i`, does the statement when it is run.
Script amber(const std::string& statement, const std::string& commands,
             const std::string& type = "uint", unsigned size = 4) {
  return parse_script(
      fmt::format(R"(#!amber
SHADER compute shader GLSL
#version 450
layout(binding = 0) buffer B {{ {1} a[]; }};
void main() {{ uint i = gl_WorkGroupID.x; {0}; }}
END
BUFFER a DATA_TYPE {2} SIZE {3} FILL 0
PIPELINE compute p
ATTACH shader
BIND BUFFER a AS storage DESCRIPTOR_SET 0 BINDING 0
END
{4}
)",
                  statement, type, type == "uint" ? "uint32" : type, size, commands),
      "a.amber", {});
}

const std::string tickets = "a[i] = atomicAdd(a[2], 1)";
const std::string run = "RUN p 2 1 1\n";

Predicate word_is(std::uint32_t slot, std::uint64_t value) {
  return {Predicate::Kind::compare, Comparison::equal, {slot}, {std::nullopt, value}};
}

// About a[0] and a[1].
Claim claim_that(Quantifier quantifier, Predicate::Kind kind, std::vector<Predicate> operands) {
  return {"a.amber:1",
          "claim",
          1,
          quantifier,
          {{.name = "a[0]"}, {.offset = 4, .name = "a[1]"}},
          {.kind = kind, .operands = std::move(operands)}};
}

Result<Answer> answer_with(const std::string& statement, const Claim& claim,
                           const std::optional<Claim>& filter = std::nullopt) {
  Script script = amber(statement, run);
  script.claims = {claim};
  script.filter = filter;
  return answer(script);
}

TEST(Claims, AnExpectMustHoldInEveryExecution) {
  const Answer found =
      answer(amber(tickets, run + "EXPECT a IDX 8 EQ 2\nEXPECT a IDX 0 EQ 0 1")).value();
  EXPECT_EQ(kind_of(found), false_claim);
  EXPECT_FALSE(found.claims_hold);
  EXPECT_THAT(found.text, AllOf(HasSubstr("a.amber:13: `EXPECT a IDX 8 EQ 2` holds\n"),
                                HasSubstr("a.amber:14: `EXPECT a IDX 0 EQ 0 1` is false: a, byte 0 "
                                          "can be 1 (and 1 more value)\n")));
  EXPECT_TRUE(found.watched.empty());
}

TEST(Claims, EachExpectSeesTheRunsBeforeIt) {
  const std::string commands = "EXPECT a IDX 0 EQ 0\n" + run + "EXPECT a IDX 0 EQ 2\n" + run;
  const std::string counts = "atomicAdd(a[0], 1)";
  EXPECT_EQ(kind_of(answer(amber(counts, commands + "EXPECT a IDX 0 EQ 4")).value()), std::nullopt);
  EXPECT_EQ(kind_of(answer(amber(counts, commands + "EXPECT a IDX 0 EQ 2")).value()), false_claim);
}

TEST(Claims, AWholeBufferIsComparedWithoutWatches) {
  const std::string commands =
      "BUFFER b DATA_TYPE uint32 SIZE 100000 FILL 0\n" + run + "EXPECT a EQ_BUFFER b";
  const Answer found = answer(amber("if (i == 1) a[99999] = 5", commands, "uint", 100000)).value();
  EXPECT_THAT(found.finding.value().what, HasSubstr("byte 399996 can be 5"));
  EXPECT_TRUE(found.watched.empty());
}

TEST(Claims, RelatedWordsAreJudgedTogether) {
  using enum Predicate::Kind;
  const std::vector both_zero{word_is(0, 0), word_is(1, 0)};
  EXPECT_EQ(
      kind_of(answer_with(tickets, claim_that(Quantifier::for_all, any_of, both_zero)).value()),
      std::nullopt);
  EXPECT_EQ(
      kind_of(answer_with(tickets, claim_that(Quantifier::not_exists, all_of, both_zero)).value()),
      std::nullopt);

  const Answer question =
      answer_with(tickets, claim_that(Quantifier::exists, all_of, both_zero)).value();
  EXPECT_FALSE(question.claims_hold || question.finding);
  const results::TestResult result = with_answer({}, amber(tickets, run), question);
  EXPECT_EQ(result.variables, (std::vector<std::string>{"a[0]", "a[1]"}));
  EXPECT_EQ(result.allowed, (std::vector<State>{{0, 1}, {1, 0}}));

  const Claim denial = claim_that(Quantifier::not_exists, all_of, {word_is(0, 1), word_is(1, 0)});
  EXPECT_THAT(answer_with(tickets, denial).value().finding.value().what,
              HasSubstr("is false: a[0] can be 1 while a[1] is 0"));
}

TEST(Claims, AFilterNarrowsThemButMayNotRemoveEveryExecution) {
  const auto that = [](std::uint32_t slot, std::uint64_t value) {
    return claim_that(Quantifier::for_all, Predicate::Kind::all_of, {word_is(slot, value)});
  };
  EXPECT_EQ(kind_of(answer_with(tickets, that(1, 1), that(0, 0)).value()), std::nullopt);
  EXPECT_EQ(kind_of(answer_with(tickets, that(1, 1), that(0, 1)).value()), false_claim);
  const Result<Answer> vacuous = answer_with(tickets, that(1, 1), that(0, 7));
  ASSERT_FALSE(vacuous);
  EXPECT_THAT(vacuous.error().what, HasSubstr("no execution passes the filter"));
}

TEST(Claims, ARaceComesFirstAndItsLostUpdateIsStillFound) {
  const Answer found =
      answer(amber("a[0] += 1", run + "EXPECT a IDX 0 EQ 2\nEXPECT a IDX 4 EQ 0")).value();
  EXPECT_EQ(kind_of(found), race);
  EXPECT_THAT(found.text,
              AllOf(HasSubstr("is false: a, byte 0 can be 1"), HasSubstr("EQ 0` is not decided")));
}

TEST(Claims, AnInexactFloatIsNotAccusedAndAnUndefinedOneIsNoPass) {
  const auto expecting = [](const std::string& value, const std::string& expected) {
    return answer(amber("a[i] = " + value, run + "EXPECT a IDX 0 " + expected, "float")).value();
  };
  const Answer close = expecting("sin(a[i] + 1)", "EQ 0.8415");
  EXPECT_EQ(kind_of(close), std::nullopt);
  EXPECT_THAT(close.text, HasSubstr("holds, though not for all the error that Vulkan allows"));
  EXPECT_THAT(expecting("sin(a[i] + 1)", "TOLERANCE 0.01 EQ 0.84").text,
              HasSubstr("0.84` holds\n"));
  EXPECT_EQ(kind_of(expecting("sin(a[i] + 1)", "EQ 0.85")), false_claim);
  EXPECT_EQ(kind_of(expecting("pow(a[i] - 2, 2)", "EQ 4")), undecided_claim);
}

TEST(Claims, AnAccessPastABuffersEndIsOutOfBounds) {
  EXPECT_THAT(answer(amber("a[i + 3] = 1", run)).value().text,
              AllOf(HasSubstr("a.amber:5: a"), HasSubstr("invocation 0 of workgroup 1"),
                    HasSubstr("out of bounds")));
}

TEST(Claims, RestOnADenormalOnlyUnderItsExecutionMode) {
  const auto with_mode = [](const std::string& mode) {
    return kind_of(answer_to(R"(; @Output: forall (%out[0] == 1)
      OpCapability Shader
      OpCapability DenormPreserve
      OpMemoryModel Logical GLSL450
      OpEntryPoint GLCompute %main "main" %out
      OpExecutionMode %main LocalSize 1 1 1
      )" + mode + R"(
      OpDecorate %Out Block
      OpMemberDecorate %Out 0 Offset 0
      OpDecorate %out DescriptorSet 0
      OpDecorate %out Binding 0
      %void = OpTypeVoid
      %signature = OpTypeFunction %void
      %uint = OpTypeInt 32 0
      %float = OpTypeFloat 32
      %Out = OpTypeStruct %uint
      %to_Out = OpTypePointer StorageBuffer %Out
      %out = OpVariable %to_Out StorageBuffer
      %least = OpConstant %float 0x1p-149
      %one = OpConstant %float 1
      %main = OpFunction %void None %signature
      %entry = OpLabel
      %product = OpFMul %float %least %one
      %bits = OpBitcast %uint %product
      %whole = OpCompositeConstruct %Out %bits
      OpStore %out %whole
      OpReturn
      OpFunctionEnd)",
                             "a.spvasm"));
  };
  EXPECT_EQ(with_mode("OpExecutionMode %main DenormPreserve 32"), std::nullopt);
  EXPECT_EQ(with_mode(""), Finding::Kind::undecided_claim);
}

}  // namespace
}  // namespace litmus::script
