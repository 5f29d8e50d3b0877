#include <fmt/core.h>
#include <gmock/gmock.h>

#include <functional>

#include "results/cause_text.h"
#include "results/json.h"
#include "results/report_files.h"
#include "results/run_log.h"
#include "tests/results/samples.h"
#include "tests/support/files.h"

namespace litmus::results {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::Pair;
using ::testing::UnorderedElementsAre;

TestResult failure(std::string name, std::vector<std::string> symptoms = {}) {
  TestResult result = concluded(
      sample(std::move(name)),
      {Finding::Kind::forbidden_outcome, Finding::Stage::execute, "forbidden outcome x=2"});
  result.symptoms = std::move(symptoms);
  return result;
}

TestResult error(std::string reason) { return {.name = "t", .reason = std::move(reason)}; }

std::vector<FailureGroup> groups_of(const std::vector<TestResult>& results) {
  FailureGroups groups;
  for (const TestResult& each : results) groups.add(each);
  return groups.find().groups;
}

std::vector<std::pair<std::string, std::uint64_t>> counts_of(
    const std::vector<TestResult>& results) {
  std::vector<std::pair<std::string, std::uint64_t>> counts;
  for (const FailureGroup& each : groups_of(results)) counts.emplace_back(each.title, each.tests);
  return counts;
}

// 625 tests on the axes a to d, each with the values 0 to 4.
std::vector<TestResult> grid(const std::function<bool(int a, int b, int c, int d)>& fails) {
  std::vector<TestResult> results;
  for (int i = 0; i < 625; ++i) {
    const std::array values{i % 5, i / 5 % 5, i / 25 % 5, i / 125};
    const std::string name = std::to_string(i);
    results.push_back(std::apply(fails, values) ? failure(name) : sample(name));
    for (std::size_t axis = 0; axis < values.size(); ++axis)
      results.back().traits.emplace_back(std::string(1, "abcd"[axis]),
                                         std::to_string(values[axis]));
    results.back().instructions = 1000 - i;
  }
  return results;
}

TEST(Groups, NameTheLeastAxisValuesAndTheSmallestTest) {
  const auto groups = groups_of(grid([](int a, int b, int, int) { return a == 1 && b == 2; }));
  ASSERT_EQ(groups.size(), 1);
  EXPECT_EQ(groups[0].title, "A forbidden outcome, with a 1 and b 2");
  EXPECT_THAT(groups[0].traits, ElementsAre(Trait("a", "1"), Trait("b", "2")));
  EXPECT_EQ(groups[0].smallest, "611");
}

TEST(Groups, TwoFaultsThatShareTheCommonestTraitAreTwo) {
  EXPECT_THAT(counts_of(grid([](int a, int b, int c, int d) {
                return a == 0 && ((b == 1 && c != 2) || (c == 2 && d == 3));
              })),
              UnorderedElementsAre(Pair(HasSubstr("b 1"), 21), Pair(HasSubstr("c 2"), 4)));
}

TEST(Groups, OneFaultUnderSeveralValuesOfAnAxisIsOne) {
  EXPECT_THAT(counts_of(grid([](int a, int b, int, int) { return a == 0 && b < 3; })),
              ElementsAre(Pair("A forbidden outcome, with a 0 and b 0 or 1 or 2", 75)));
}

TEST(Groups, NameSeveralValuesOfAnAxisWhereNoSingleOneWillDo) {
  const auto groups = groups_of(grid([](int a, int b, int, int) { return a == 1 && b < 2; }));
  ASSERT_EQ(groups.size(), 1);
  EXPECT_EQ(groups[0].title, "A forbidden outcome, with a 1 and b 0 or 1");
  EXPECT_THAT(groups[0].traits, ElementsAre(Trait("a", "1")));
}

TEST(Groups, OneFaultThatADeviceShowsByChanceIsOne) {
  EXPECT_THAT(counts_of(grid([](int a, int b, int c, int d) {
                return a == 4 && (b + 2 * c + 3 * d) % 5 < 2;
              })),
              ElementsAre(Pair("A forbidden outcome, with a 4", 50)));
}

TEST(Groups, TellFindingsApartWhereNothingElseDoes) {
  const TestResult hang = concluded(sample("c"), {Finding::Kind::hang});
  EXPECT_THAT(counts_of({failure("a"), failure("b"), hang}),
              ElementsAre(Pair("A forbidden outcome", 2), Pair("An execution that never ends", 1)));
}

TEST(Groups, FollowSymptomsWhateverTheirNames) {
  EXPECT_THAT(
      counts_of({failure("a", {"P0's store of x is not coherent"}),
                 failure("b", {"invocation 7's load of image(3, 1) is not coherent"}),
                 failure("c", {"P2's atomic load of y is not coherent"}),
                 failure("d", {"P1's loop is gone"}), failure("e", {"P0's loop is gone"}),
                 failure("f", {"no barrier orders P0's store of x before its atomic store of y"})}),
      ElementsAre(Pair("An access is not coherent", 3), Pair("A loop is gone", 2),
                  Pair("No barrier orders a store before a later atomic store", 1)));
}

TEST(Groups, AnImagesCoherenceIsNotABuffers) {
  EXPECT_THAT(
      counts_of({failure("a", {"P0's image store of x is not coherent"}),
                 failure("b", {"P1's atomic image load of y is not coherent"}),
                 failure("c", {"P0's store of x is not coherent"})}),
      ElementsAre(Pair("An image access is not coherent", 2), Pair("A store is not coherent", 1)));
}

TEST(Groups, ASymptomThatNeverComesAloneMakesNoGroup) {
  const std::string loop = "P1's loop is gone";
  const auto groups =
      groups_of({failure("a", {"P0's store of x is gone", loop}), failure("bb", {loop})});
  ASSERT_EQ(groups.size(), 1);
  EXPECT_EQ(groups[0].title, "A loop is gone");
  EXPECT_EQ(groups[0].smallest, "bb");
}

TEST(Groups, ABlamedPassIsOneGroupUnlessItWasSoughtAfterGrouping) {
  std::vector results{failure("a", {"P1's loop is gone"}),
                      failure("b", {"P0's store of x is gone"}),
                      failure("c", {"P0's store of x is gone"})};
  results[1].blame = Blame{"dce"};
  results[1].exhibits = {{"In that NIR the model finds: more"}};
  EXPECT_THAT(counts_of(results),
              ElementsAre(Pair("A store is gone", 2), Pair("A loop is gone", 1)));
  EXPECT_EQ(groups_of(results)[0].pass, "dce");

  results[1].exhibits.clear();
  results[0].blame = results[2].blame = results[1].blame;
  EXPECT_THAT(counts_of(results), ElementsAre(Pair("A store is gone", 3)));
}

TEST(Groups, EachShaderThatIsItselfWrongIsItsOwn) {
  const auto racy = [](const char* name) {
    return concluded({.name = name, .is_shader = true},
                     {Finding::Kind::race, Finding::Stage::plan});
  };
  EXPECT_THAT(counts_of({racy("a.comp"), racy("b.comp")}),
              ElementsAre(Pair("A data race in a.comp", 1), Pair("A data race in b.comp", 1)));
}

TEST(Groups, ErrorsGoByTheirMessageWithoutNamesNumbersAndPaths) {
  EXPECT_THAT(
      counts_of({error("/tmp/a1/in.spv:12: ID '7[%x]' has no OpTypeInt at 0x1f"),
                 error("b/in.spv:345: ID '19[%y]' has no OpTypeInt at 0x2"),
                 error("b/in.spv:345: ID '19[%y]' has no OpTypeFloat at 0x2"), failure("f")}),
      ElementsAre(Pair("A forbidden outcome", 1), Pair("FILE: ID '...' has no OpTypeInt at N", 2),
                  Pair(HasSubstr("OpTypeFloat"), 1)));
  EXPECT_LT(general_reason(error(std::string(1'000'000, 'x'))).size(), 300);
}

TEST(Groups, AnErrorsReasonGoesOnToWhatItsFirstLineLeadsUpTo) {
  const auto reason = [](const char* text) { return groups_of({error(text)}).at(0).reason; };
  EXPECT_EQ(reason("it printed:\n  'x' is undefined\n  1 error"), "it printed: 'x' is undefined");
  EXPECT_EQ(reason("it failed\nit printed:\nno"), "it failed");
  EXPECT_EQ(reason("\nno"), "");
}

TEST(Groups, AResultOfTheFirstReleaseHasOnlyItsReason) {
  const auto old = [](const char* reason) {
    return TestResult{.status = Status::fail, .reason = reason};
  };
  EXPECT_THAT(
      counts_of({old("forbidden outcome P1:r0=1, and 2 more"), old("forbidden outcome x=2"),
                 old("broken code: deadlock at offset 0x4c")}),
      ElementsAre(Pair("A forbidden outcome", 2), Pair("Broken code: deadlock at offset N", 1)));
}

TEST(Groups, KnownFailuresAreCountedAndTheLogEndsWithTheNewOnes) {
  std::vector results{
      failure("a", {"P0's store of x is gone"}), failure("b", {"P0's store of x is gone"}),
      failure("c", {"P1's loop is gone"}), failure("new one", {"P1's loop is gone"})};
  for (TestResult& each : std::span(results).first(3)) each.standing = Standing::known_failure;
  RunLog log(sample_heading().environment, false);
  EXPECT_THAT(log.add(results.back()), HasSubstr("In the code, P1's loop is gone.\n"));
  EXPECT_THAT(log.closing(groups_of(results)),
              AllOf(HasSubstr("Known, by cause:\n2 tests: A store is gone\n  smallest: a\n\n"
                              "Failures, by cause:\n2 tests, 1 of them new: A loop is gone\n"),
                    HasSubstr("litmus explain 'new one'\n")));
}

TEST(Groups, TheLogLeavesOutTheSmallestOfVeryMany) {
  std::vector<TestResult> results;
  for (char letter = 'a'; letter < 'u'; ++letter)
    results.push_back(error(fmt::format("no {}", letter)));
  const Environment environment = sample_heading().environment;
  EXPECT_THAT(
      RunLog(environment, false).closing(groups_of(results)),
      AllOf(HasSubstr("-v lists 8 more groups with 8 tests."), Not(HasSubstr("error: no t"))));
  EXPECT_THAT(RunLog(environment, true).closing(groups_of(results)), HasSubstr("1 error: no t"));
}

TEST(Groups, EachTestOfAReportHasTheIndexOfItsOwn) {
  const testing::ScratchFolder folder;
  const std::string path = folder.path() / "report.json";
  ReportFiles files({.json = path});
  TestResult stale = failure("stale");
  stale.group = 7;
  for (const TestResult& each : {error("no"), sample("a"), stale}) files.add(each);
  files.commit(sample_heading());
  const Report report = read_report(path);
  ASSERT_EQ(report.heading.groups.size(), 2);
  EXPECT_EQ(report.heading.groups.at(report.tests[0].group.value()).status, Status::error);
  EXPECT_EQ(report.tests[1].group, std::nullopt);
  EXPECT_EQ(report.heading.groups.at(report.tests[2].group.value()).smallest, "stale");
}

}  // namespace
}  // namespace litmus::results
