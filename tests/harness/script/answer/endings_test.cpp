#include "tests/harness/script/answer/answers.h"

namespace litmus::script {
namespace {

// Each of 64 invocations, `i`, does the statement.
std::string endings_of(const std::string& statement, const std::string& type = "int") {
  const std::string text =
      glsl_answer("layout(local_size_x = 32) in;\nlayout(binding = 0) buffer B { " + type +
                  " first, second, a[]; };\nvoid main() { int i = int(gl_GlobalInvocationID.x); " +
                  statement + "; }")
          .text;
  const std::size_t start = text.find('\n', text.find("Final values:")) + 1;
  return text.substr(start,
                     text.find("Result pass: race-free, for this launch and these inputs") - start);
}

TEST(Endings, RunsAndSeriesAreFolded) {
  EXPECT_EQ(endings_of("a[i] = -7"), "  a[0] to a[63] = -7 each\n");
  EXPECT_EQ(endings_of("a[i] = 9 - 3 * i"), "  a[0] to a[63] = 9, 6, 3, ..., -180\n");
  EXPECT_EQ(endings_of("a[i] = i + i / first"), "  a[0] to a[63] = an undefined value each\n");
  EXPECT_EQ(endings_of("a[2 * i] = 1"), "  a[0], a[2], ..., a[126] = 1 each\n");
  EXPECT_EQ(endings_of("a[i] = i < 4 ? i * i : 0"),
            "  a[0] to a[3] = 0, 1, 4, 9\n  a[4] to a[63] = 0 each\n");
}

TEST(Endings, DifferentVariablesAreNotFolded) {
  EXPECT_EQ(endings_of("if (i == 0) first = second = a[0] = 1"),
            "  first = 1\n  second = 1\n  a[0] = 1\n");
}

TEST(Endings, AWordHasEveryValueThatItCanEndWith) {
  EXPECT_EQ(endings_of("if (i % 32 == 0) atomicExchange(first, i)"), "  first = 0 or 32\n");
  EXPECT_EQ(endings_of("if (i < 3) a[i] = atomicAdd(first, 1)"),
            "  first = 3\n  a[0] to a[2] = one of 0 to 2 each\n");
}

TEST(Endings, AFloatHasItsErrorAndALongListIsCut) {
  EXPECT_THAT(endings_of("a[i] = sqrt(float(i + 2))", "float"),
              AllOf(HasSubstr("  a[0] = 1.4142135 ± "), HasSubstr("  and 48 more words of ")));
}

}  // namespace
}  // namespace litmus::script
