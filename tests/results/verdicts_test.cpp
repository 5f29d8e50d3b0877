#include <gmock/gmock.h>

#include "results/baseline.h"
#include "results/diff.h"
#include "results/failure_groups.h"
#include "results/merge.h"
#include "results/name_patterns.h"
#include "results/report_format.h"
#include "results/run_log.h"
#include "tests/results/samples.h"

namespace litmus::results {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Optional;
using ::testing::ThrowsMessage;
using ::testing::UnorderedElementsAre;

ExitStatus exit_status(const std::vector<TestResult>& results) {
  Summary summary;
  for (const TestResult& result : results) summary.add(result);
  return summary.exit_status_of_run();
}

TEST(ExitStatus, IsTheFirstThatApplies) {
  const TestResult pass = sample("p");
  const TestResult fail = sample("f", Status::fail);
  const TestResult error = sample("e", Status::error);
  TestResult unreadable = error;
  unreadable.unreadable = true;
  EXPECT_EQ(exit_status({pass, fail, error, unreadable}), ExitStatus::bad_usage);
  EXPECT_EQ(exit_status({pass, fail, error}), ExitStatus::failed);
  EXPECT_EQ(exit_status({pass, error}), ExitStatus::no_answer);
  EXPECT_EQ(exit_status({pass, sample("r", Status::racy)}), ExitStatus::success);
}

TEST(ExitStatus, JudgingNothingIsNoSuccess) {
  EXPECT_EQ(exit_status({}), ExitStatus::no_answer);
  EXPECT_EQ(exit_status({sample("a", Status::skip), sample("b", Status::racy),
                         sample("c", Status::inconclusive)}),
            ExitStatus::no_answer);
}

TEST(Baseline, KnowsFailuresAndNoticesFixes) {
  const Baseline baseline(parse_list("# why\na,Fail\nb,Crash\nc,Pass,0.1\n", "list"));
  EXPECT_EQ(baseline.standing_of(sample("a", Status::fail), true), Standing::known_failure);
  EXPECT_EQ(baseline.standing_of(sample("b", Status::error), true), Standing::known_failure);
  EXPECT_EQ(baseline.standing_of(sample("a"), true), Standing::unexpected_pass);
  EXPECT_EQ(baseline.standing_of(sample("a"), false), Standing::unlisted);
  EXPECT_EQ(baseline.standing_of(sample("a", Status::error), true), Standing::unlisted);
  EXPECT_EQ(baseline.standing_of(sample("b", Status::fail), true), Standing::unlisted);
  EXPECT_EQ(baseline.standing_of(sample("c", Status::fail), true), Standing::unlisted);
}

Standing standing(const std::string& lines, Status now, bool exhaustive = true) {
  return Baseline(parse_list(lines, "list")).standing_of(sample("a", now), exhaustive);
}

TEST(Baseline, WhatItListsMustStillBeJudged) {
  for (const Status now : {Status::skip, Status::racy, Status::inconclusive}) {
    EXPECT_EQ(standing("a,Fail", now), Standing::failure_not_judged);
    EXPECT_EQ(standing("a,Crash", now, false), Standing::failure_not_judged);
    EXPECT_EQ(standing("a,Pass", now), Standing::pass_not_judged);
    EXPECT_EQ(standing("b,Pass", now), Standing::unlisted);
  }
  EXPECT_EQ(standing("a,Pass", Status::skip, false), Standing::pass_not_judged);
  EXPECT_EQ(standing("a,Pass", Status::inconclusive, false), Standing::unlisted);
}

TEST(Baseline, ReadsEveryWordOfDeqpRunner) {
  const auto expect_words = [](std::initializer_list<std::string> words, Status now,
                               Standing wanted) {
    for (const std::string& word : words) EXPECT_EQ(standing("a," + word, now), wanted) << word;
  };
  expect_words({"Fail", "ExpectedFail", "UnexpectedImprovement(Fail)"}, Status::fail,
               Standing::known_failure);
  expect_words({"Crash", "Timeout", "Missing", "UnexpectedImprovement(Crash)",
                "UnexpectedImprovement(Timeout)"},
               Status::error, Standing::known_failure);
  expect_words({"Pass", "UnexpectedPass", "UnexpectedImprovement(Pass)"}, Status::skip,
               Standing::pass_not_judged);
  for (const Status now : all_statuses) {
    expect_words({"Skip", "Warn", "Flake", "KnownFlake", "UnexpectedImprovement(Skip)",
                  "UnexpectedImprovement(Warn)"},
                 now, Standing::unlisted);
  }
}

TEST(Baseline, APassYieldsToAnotherLineOfItsName) {
  EXPECT_EQ(standing("a,Fail\na,Pass\na,Skip", Status::fail), Standing::known_failure);
  EXPECT_EQ(standing("a,Pass\na,Fail", Status::fail), Standing::known_failure);
  EXPECT_EQ(standing("a,Skip\na,Pass", Status::skip), Standing::unlisted);
}

TEST(Baseline, ARunsCsvIsABaselineThatTheSameResultsMeet) {
  for (const char* listed : {"", "a,Pass", "a,Fail", "a,Crash"}) {
    for (const Status now : all_statuses) {
      TestResult result = sample("a", now);
      result.standing = standing(listed, now);
      const std::string line = csv_format().entry(result);
      result.standing = standing(line, now);
      EXPECT_FALSE(result.alarming() || result.is_new_error()) << line;
    }
  }
}

TEST(Baseline, FlakesExcuseOnlyWhatChanceCanCause) {
  const Baseline baseline(parse_list("a1,Fail\na2,Pass", "list"), parse_list("^a", "flakes"));
  EXPECT_EQ(baseline.standing_of(sample("a", Status::fail), true), Standing::known_flake);
  EXPECT_EQ(baseline.standing_of(sample("a", Status::error), true), Standing::known_flake);
  EXPECT_EQ(baseline.standing_of(sample("a1"), true), Standing::known_flake);
  EXPECT_EQ(baseline.standing_of(sample("a"), true), Standing::unlisted);
  EXPECT_EQ(baseline.standing_of(sample("a1", Status::fail), true), Standing::known_failure);
  EXPECT_EQ(baseline.standing_of(sample("a2", Status::skip), true), Standing::pass_not_judged);
  EXPECT_EQ(baseline.standing_of(sample("ba", Status::fail), true), Standing::unlisted);
}

TEST(Baseline, ReadsFilesAsPeopleSaveThem) {
  for (const char* text :
       {"\uFEFFa,Fail", "# é\r\n\r\na,Fail\r\n", "#\ra,Fail\r", "  a , fail \t\n", "\"a\",\"Fail\"",
        "a,Fail # why, and since when", "a,ExpectedFail,0.25\n,,\n"}) {
    EXPECT_EQ(Baseline(parse_list(text, "list")).standing_of(sample("a", Status::fail), true),
              Standing::known_failure)
        << text;
  }
  EXPECT_EQ(Baseline(parse_list(std::string(hostile_name) + ",Fail", "list"))
                .standing_of(sample(hostile_name, Status::fail), true),
            Standing::known_failure);
}

TEST(Baseline, ABadLineIsNamed) {
  for (const char* text : {"a,Fail\nb\n", "a,Fail\nb;Fail\n", "a,Fail\nb,Broken", "\n\"b,Fail"}) {
    EXPECT_THAT([&] { Baseline(parse_list(text, "list")); },
                ThrowsMessage<BadInput>(HasSubstr("list:2: expected")));
  }
  EXPECT_THROW(parse_list(std::string("\xFF\xFE"
                                      "a\0",
                                      4),
                          "list"),
               BadInput);
}

TEST(NamePatterns, MatchAnywhereInTheName) {
  const NamePatterns skips(parse_list("# slow\nimage\\.\\d\n^sb$\n", "skips"));
  EXPECT_THAT(skips.line_matching("mp.image.2"), Optional(HasSubstr("skips:2")));
  EXPECT_EQ(skips.line_matching("sb.fence"), std::nullopt);
  EXPECT_THAT([] { NamePatterns(parse_list("(", "skips")); },
              ThrowsMessage<BadInput>(HasSubstr("skips:1")));
}

std::pair<std::string, Report> shard_of_five(std::uint32_t index) {
  Report report{sample_heading(), {}};
  report.heading.shard = Shard{index, 3, 5, "digest"};
  for (std::uint32_t i = index - 1; i < 5; i += 3)
    report.tests.push_back(sample(std::to_string(i)));
  return {"shard" + std::to_string(index), report};
}

TEST(Merge, RestoresTheOrderOfOneRun) {
  const Report merged = merge({shard_of_five(3), shard_of_five(1), shard_of_five(2)});
  EXPECT_EQ(merged.heading, sample_heading());
  EXPECT_EQ(merged.tests,
            std::vector({sample("0"), sample("1"), sample("2"), sample("3"), sample("4")}));
}

TEST(Merge, RefusesShardsThatAreNotOneRun) {
  const auto refusal = [](const std::function<void(Report&)>& spoil) {
    return [spoil] {
      auto third = shard_of_five(3);
      spoil(third.second);
      merge({shard_of_five(1), shard_of_five(2), third});
    };
  };
  const auto saying = [](const char* text) { return ThrowsMessage<BadInput>(HasSubstr(text)); };
  EXPECT_THAT([] { merge({shard_of_five(1), shard_of_five(3)}); }, saying("2/3 is missing"));
  EXPECT_THAT(refusal([](Report& r) { r = shard_of_five(2).second; }), saying("repeated"));
  EXPECT_THAT(refusal([](Report& r) { r.heading.environment.seed = 1; }), saying("environment"));
  EXPECT_THAT(refusal([](Report& r) { r.heading.environment.skips = {"a"}; }), saying("--skips"));
  EXPECT_THAT(refusal([](Report& r) { r.heading.environment.flakes = {"a"}; }), saying("--flakes"));
  EXPECT_THAT(refusal([](Report& r) { r.heading.environment.asserts = true; }), saying("--assert"));
  EXPECT_THAT(refusal([](Report& r) { r.heading.shard->selection = "x"; }), saying("selection"));
  EXPECT_THAT(refusal([](Report& r) { r.heading.shard.reset(); }), saying("not a shard"));
  EXPECT_THAT(refusal([](Report& r) { r.tests.clear(); }), saying("holds 0 tests"));
}

TEST(Diff, SortsEachKindOfChange) {
  TestResult broken = sample("broken", Status::fail);
  broken.observed = {{{{1, 0}, 1, true}}};
  broken.code = MachineCode{"other", 0, 3};
  const Difference difference =
      compare({sample_heading(),
               {sample("broken"), sample("fixed", Status::fail), sample("lost"), sample("gone"),
                sample("hidden", Status::fail), sample("idle", Status::skip)}},
              {sample_heading(),
               {sample("new"), sample("lost", Status::skip), sample("fixed"), broken,
                sample("hidden", Status::skip)}});
  EXPECT_THAT(difference.new_failures, ElementsAre(HasSubstr("broken")));
  EXPECT_THAT(difference.fixes, ElementsAre("fixed"));
  EXPECT_THAT(difference.no_longer_judged,
              ElementsAre(HasSubstr("lost"), HasSubstr("hidden"), HasSubstr("gone")));
  EXPECT_THAT(difference.outcomes_gained, ElementsAre("broken: P1:r0=1 x=0 (forbidden)"));
  EXPECT_THAT(difference.outcomes_lost, ElementsAre("broken: P1:r0=0 x=1"));
  EXPECT_THAT(difference.only_before, ElementsAre("idle"));
  EXPECT_THAT(difference.only_after, ElementsAre("new"));
  EXPECT_THAT(describe(difference, false), HasSubstr("1 of 4 tests\nBarriers: 8 -> 6 (-2)"));
  EXPECT_TRUE(difference.is_regression());
}

TEST(Diff, ANewForbiddenOutcomeInAFailingTestIsARegression) {
  Report one{sample_heading(), {sample("a", Status::fail)}};
  one.tests[0].observed->push_back({{1, 0}, 1, true});
  Report two = one;
  two.tests[0].observed->push_back({{2, 0}, 1, true});
  EXPECT_THAT(compare(one, two).new_forbidden_outcomes, ElementsAre("a: P1:r0=2 x=0 (forbidden)"));
  EXPECT_EQ(compare(one, two).exit_status(), ExitStatus::failed);
  EXPECT_EQ(compare(two, one).exit_status(), ExitStatus::success);
}

TEST(Diff, ComparingNothingIsNoSuccess) {
  const Report empty{sample_heading(), {}};
  const Report skipped{sample_heading(), {sample("a", Status::skip)}};
  const Report passed{sample_heading(), {sample("a")}};
  EXPECT_EQ(compare(empty, passed).exit_status(), ExitStatus::no_answer);
  EXPECT_EQ(compare(skipped, skipped).exit_status(), ExitStatus::no_answer);
  EXPECT_EQ(compare(passed, empty).exit_status(), ExitStatus::failed);
}

TEST(Diff, TellsFilesWithOneNameApart) {
  Report before{sample_heading(), {sample("mp"), sample("mp", Status::fail)}};
  before.tests[0].file = "a.litmus";
  before.tests[1].file = "b.litmus";
  const Difference difference =
      compare(before, {sample_heading(), {before.tests[1], before.tests[0]}});
  EXPECT_FALSE(difference.is_regression());
  EXPECT_THAT(difference.fixes, IsEmpty());
  EXPECT_THAT(describe(difference, false), HasSubstr("not exercised"));
}

TEST(RunLog, CountsSkipsByReasonTheCommonestFirst) {
  RunLog log(sample_heading().environment, false);
  for (const char reason : std::string("abbbcdeeff")) {
    log.add({.name = "t", .status = Status::skip, .reason = {reason}});
  }
  EXPECT_THAT(log.closing(), ::testing::ContainsRegex(" 3  b\n +2  e\n +2  f\n +3  other reasons"));
}

TEST(RunLog, AFailedRunEndsWithinTwentyLinesThatSayHowToReplay) {
  Environment environment = sample_heading().environment;
  environment.arguments = {"--via", "glsl"};
  RunLog log(environment, false);
  FailureGroups groups;
  for (int i = 0; i < 500; ++i) {
    const TestResult result = sample("test " + std::to_string(i), Status::fail);
    log.add(result);
    groups.add(result);
  }
  log.add(sample("fine"));
  const std::string closing = log.closing(groups.find().groups);
  EXPECT_LE(std::ranges::count(closing, '\n'), 20);
  EXPECT_THAT(closing, HasSubstr("litmus explain 'test 0' --via glsl\n"));
  EXPECT_THAT(closing, HasSubstr("FAILED: 500 of 501 tests."));
}

}  // namespace
}  // namespace litmus::results
