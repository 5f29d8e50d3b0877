#include "tests/harness/script/answer/answers.h"

namespace litmus::script {
namespace {

// The statements begin on line 6, and `i` is the invocation's index in the launch.
std::string shader(const std::string& statements) {
  return R"(layout(local_size_x = 2) in;
layout(binding = 0) coherent buffer B { uint flag; float a[]; };
layout(push_constant) uniform P { uint n; };
shared float unset; void main() { uint i = gl_GlobalInvocationID.x;
)" + statements +
         " }";
}

std::string why_unanswered(const std::string& statements) {
  const Result<Answer> found =
      answer(parse_script("#version 450\n" + shader(statements), "a.comp", {}));
  return found ? "" : found.error().what;
}

TEST(Unreached, APassSaysWhatItLeftOut) {
  const std::string guarded = shader("if (i >= n) return;\na[i] = 1;");
  EXPECT_THAT(glsl_answer(guarded).text,
              AllOf(HasSubstr("Never reached: an access or a barrier at a.comp:7\n"),
                    HasSubstr("--push"), HasSubstr("but some code was never reached")));
  EXPECT_THAT(glsl_answer(guarded, {.push = "1"}).text, Not(HasSubstr("reached")));
}

TEST(Unreached, AFaultPointsAtParametersThatAreZero) {
  EXPECT_THAT(glsl_answer(shader("a[i * n] = 1;")).text, HasSubstr("set that with --push."));
  EXPECT_THAT(glsl_answer(shader("a[i / n] = 1;"), {.push = "2"}).text, Not(HasSubstr("--push")));
}

TEST(InexactBranch, LosesOnlyWhatItsArmsAssign) {
  const Answer found = glsl_answer(shader(R"(
      float x = 1, same = 2, kept = 3, ratio = a[0] / n;
      if (ratio > 0 && i < 9) { x = 5; same = 4; if (i > 100) kept = 0; } else same = 4;
      if (i == 0) { a[1] = x; a[2] = same; a[3] = kept; })"));
  EXPECT_EQ(kind_of(found), std::nullopt);
  EXPECT_THAT(found.text,
              AllOf(HasSubstr("a[1] = an undefined value"), HasSubstr("a[2] = 4\n  a[3] = 3\n")));
}

TEST(InexactBranch, StaysUndecidedIfItDecidesAnAccessOrALoop) {
  for (const char* statements :
       {"if (1.0 / n < 0) a[0] = 1;", "uint at = i; if (1.0 / n < 0) at = 0; a[at] = 1;",
        "if (1.0 / n < 0) for (;;) {}", "if (1.0 / n < 0) return; barrier();"}) {
    EXPECT_THAT(why_unanswered(statements), AllOf(HasSubstr("undecided"), HasSubstr("--push")))
        << statements;
  }
  EXPECT_EQ(
      kind_of(glsl_answer(shader("float x = 0, y = unset; if (1.0 / n < 0) x = y; a[i] = x;"))),
      Finding::Kind::unwritten_memory);
}

TEST(SkippedBarrier, ASpinRepeatsItsState) {
  const auto setting_flag_to = [](const std::string& value) {
    return kind_of(glsl_answer(shader("if (i == 0) atomicExchange(flag, " + value + R"();
        for (bool first = true; first || atomicOr(flag, 0) == 0; first = false)
          if (first) barrier();)")));
  };
  EXPECT_EQ(setting_flag_to("1"), std::nullopt);
  EXPECT_EQ(setting_flag_to("0"), Finding::Kind::hang);
}

TEST(SkippedBarrier, ManyLapsAreStillCounted) {
  EXPECT_EQ(kind_of(glsl_answer(shader("for (uint k = 0; k < 40; ++k) if (k == 20) barrier();"))),
            std::nullopt);
  EXPECT_EQ(
      kind_of(glsl_answer(shader("for (uint k = 0; k < 40; ++k) if (k == 20 + i) barrier();"))),
      Finding::Kind::divergent_barrier);
}

TEST(TooLarge, AShaderIsNotToldToLaunchLess) {
  EXPECT_THAT(why_unanswered("float big[100000000]; big[n] = 1; a[i] = big[i];"),
              AllOf(HasSubstr("make its arrays"), Not(HasSubstr("--groups"))));
}

}  // namespace
}  // namespace litmus::script
