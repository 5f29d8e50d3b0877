#include <gmock/gmock.h>

#include "harness/execute/device/profile.h"
#include "harness/execute/device/tune.h"

namespace litmus::device {
namespace {

using generators::Stress;

TEST(Profile, ReadsBackWhatWasWritten) {
  const Stress stress{.teams = 7, .patience = 9, .scratch_pattern = 3};
  const Profile profile = Profile::of(stress, "A \"GPU\"");
  EXPECT_EQ(parse_profile(write_profile(profile), "p.json"), profile);
  EXPECT_EQ(profile.applied_to({.rounds = 99}), stress);
}

TEST(Profile, NamesEverySetting) {
  EXPECT_EQ(settings().size() * sizeof(std::uint32_t), sizeof(Stress));
}

TEST(Profile, LeavesOtherSettingsAtTheirDefaults) {
  const Profile profile =
      parse_profile("\xEF\xBB\xBF{\"format\": 1,\r\n\"stress\": {\"stride\": 5}}", "p.json");
  EXPECT_EQ(profile.applied_to({.rounds = 99}), (Stress{.rounds = 99, .stride = 5}));
}

TEST(Profile, SaysWhatIsWrongWithAFile) {
  const auto says = [](const char* cause) {
    return ::testing::ThrowsMessage<BadProfile>(
        ::testing::AllOf(::testing::StartsWith("p.json: "), ::testing::HasSubstr(cause)));
  };
  for (const auto& [json, cause] :
       {std::pair{"{", "JSON"},
        {"[]", "\"stress\" object"},
        {R"({"format": 2, "stress": {}})", "\"format\": 1"},
        {R"({"format": 1, "stress": {"team": 1}})", "no setting is called \"team\""},
        {R"({"format": 1, "stress": {"teams": 0}})", "from 1 to 16384"},
        {R"({"format": 1, "stress": {"teams": "4"}})", "whole number"}}) {
    EXPECT_THAT([text = json] { parse_profile(text, "p.json"); }, says(cause));
  }
  EXPECT_THAT([] { read_profile("p.json"); }, says("No such file"));
}

TEST(Search, ClimbsToTheSettingsThatShowMost) {
  const Measure measure = [](const Stress& stress) {
    EXPECT_NO_THROW(parse_profile(write_profile(Profile::of(stress, "")), "trial"));
    return Rates{stress.stride == 32 ? 100.0 : 1.0, static_cast<double>(stress.scratch_before)};
  };
  const Tuning tuning =
      search({}, measure, 1, [](const Tuning& so_far) { return so_far.trials < 1000; });
  EXPECT_EQ(tuning.rates_before, (Rates{1, 0}));
  EXPECT_EQ(tuning.rates, (Rates{100, 64}));
  EXPECT_EQ(tuning.best.stride, 32);
}

TEST(Search, IsNotFooledByOneLuckyMeasurement) {
  int measurements = 0;
  const Measure measure = [&](const Stress&) { return Rates{++measurements == 2 ? 1e6 : 1}; };
  EXPECT_EQ(search({}, measure, 1, [](const Tuning& so_far) { return so_far.trials < 5; }).best,
            Stress{});
}

}  // namespace
}  // namespace litmus::device
