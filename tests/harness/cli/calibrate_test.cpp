#include <nlohmann/json.hpp>

#include "tests/harness/cli/shell.h"

namespace litmus::testing {
namespace {

using ::testing::HasSubstr;

// No Vulkan driver, so that a machine with Honeykrisp gives the same answers.
const std::string calibrate = "VK_DRIVER_FILES=none.json litmus calibrate --device agx:simulated";

using Calibrate = Shell;

TEST_F(Calibrate, PassesOnASimulationThatKeepsTheRulesAndSaysWhatItWas) {
  const std::string log = expect(0, calibrate).out;
  EXPECT_THAT(log.substr(0, log.find('\n')), HasSubstr("simulat"));
  EXPECT_THAT(log, HasSubstr("Vulkan lists no Honeykrisp device"));
  EXPECT_THAT(log, HasSubstr("PASSED"));

  const auto report = nlohmann::json::parse(read("litmus-calibration.json"));
  EXPECT_EQ(report.at("format"), 1);
  EXPECT_EQ(report.at("simulated"), true);
  EXPECT_EQ(report.at("verdict"), "agrees");
  EXPECT_EQ(report.at("mesa").at("ran"), false);
  for (const nlohmann::json& rule : report.at("rules")) EXPECT_NE(rule.at("status"), "not_run");
  for (const nlohmann::json& probe : report.at("probes")) {
    const auto is_weak = [&](const auto& each) { return each.at("outcome") == probe.at("weak"); };
    EXPECT_NE(probe.contains("decides"), std::ranges::any_of(probe.at("seen"), is_weak))
        << probe.at("name");
  }
}

TEST_F(Calibrate, FailsOnAWeakerSimulationAndNamesTheRule) {
  const Finished run = expect(1, calibrate + ",break=sequential-fence --filter 'rule.*' -o -");
  EXPECT_THAT(run.err, HasSubstr("Refuted: sequential-fence."));
  const auto report = nlohmann::json::parse(run.out);
  for (const nlohmann::json& rule : report.at("rules"))
    EXPECT_EQ(rule.at("status") == "refuted", rule.at("name") == "sequential-fence") << rule;
}

TEST_F(Calibrate, GivesNoAnswerAfterAFaultAndRefusesWhatItCannotUse) {
  EXPECT_THAT(expect(3, calibrate + ",fault=1 --filter 'rule.atomicity.*'").out,
              HasSubstr("INCOMPLETE: 1 of 4 probes"));
  EXPECT_THAT(expect(125, calibrate + ",chip=G14G").err, HasSubstr("M2"));
  EXPECT_THAT(expect(125, calibrate + ",denied").err, HasSubstr("Permission denied"));
  EXPECT_THAT(expect(2, calibrate + ",break=all").err, HasSubstr("it can break"));
  EXPECT_THAT(expect(2, calibrate + " --filter mp").err, HasSubstr("matches no probe"));
  expect(2, calibrate + " --time 600");
  expect(2, "litmus calibrate --device interp");
}

}  // namespace
}  // namespace litmus::testing
