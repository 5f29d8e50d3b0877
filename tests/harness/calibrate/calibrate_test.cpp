// The probes against simulated GPUs that keep the rules, and that each break one.
#include <gmock/gmock.h>

#include "harness/asahi/simulation/simulated_kernel.h"
#include "harness/calibrate/calibration.h"
#include "harness/calibrate/frame_code.h"
#include "harness/vulkan/device_list.h"
#include "tests/support/files.h"

namespace litmus::calibrate {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

std::vector<Probe> probes_where(const std::function<bool(const Probe&)>& is_wanted) {
  std::vector<Probe> probes = all_probes();
  std::erase_if(probes, std::not_fn(is_wanted));
  return probes;
}

Calibration calibrated(const asahi::Simulation& simulation, std::span<const Probe> probes,
                       const Effort& effort = simulation_effort) {
  return {.comparisons = compare(asahi::Gpu(simulated_kernel(simulation)), probes, effort)};
}

TEST(Probes, AreWellFormedAndDecideEveryRule) {
  std::map<std::string, bool> decides;
  std::set<Rule> decided;
  const std::vector<Probe> probes = all_probes();
  for (const Comparison& each : calibrated({}, probes, {.least_launches = 0}).comparisons) {
    const std::string& name = each.probe.name;
    EXPECT_EQ(each.trouble, "") << name;
    EXPECT_EQ(each.probe.weak.size(), variables_of(each.probe).size()) << name;
    EXPECT_TRUE(decides.emplace(name, each.decides_its_rule()).second) << name;
    if (!name.starts_with("removed.")) {
      EXPECT_EQ(each.decides_its_rule(), name.starts_with("rule.")) << name;
    }
    if (each.decides_its_rule()) decided.insert(each.probe.rule);
  }
  EXPECT_EQ(decided.size(), interpreter::rules().size());
  for (const Probe& probe : probes) {
    EXPECT_TRUE(probe.twin.empty() || !decides.at(probe.twin)) << probe.name;
  }
}

TEST(Probes, NeverJumpBackwardsAndAreTheSameBytesAtAnySize) {
  std::mt19937_64 random(GTEST_FLAG_GET(random_seed));
  for (const Probe& probe : all_probes()) {
    for (const agx::Instruction& each : framed(probe, {2, 2, 2})) {
      EXPECT_TRUE(each.op != agx::Op::jmp_any && (each.op != agx::Op::jmp_none || each.target > 0));
    }
    const Frame frame(probe);
    EXPECT_EQ(frame.one_instance().launch.main, frame.many_instances({3, 1}, random).launch.main);
  }
}

TEST(Calibrate, AGpuThatKeepsTheRulesAgreesAtTheSizeOfARealLaunch) {
  const auto probes =
      probes_where([](const Probe& each) { return each.name.ends_with("mp.device"); });
  const Calibration found = calibrated({}, probes, {.crowd = hardware_crowd, .least_launches = 2});
  EXPECT_TRUE(found.is_whole());
  EXPECT_EQ(found.standing_of(Rule::device_fence), Standing::held);
  EXPECT_EQ(found.comparisons.at(0).instances(), 2 * most_teams * agx::simd_width);
}

TEST(Calibrate, AGpuThatBreaksARuleRefutesThatRuleAndNoneBeforeIt) {
  for (const interpreter::RuleText& broken : interpreter::rules()) {
    if (!broken.can_be_broken) continue;
    const asahi::Simulation weaker{.chance = {.broken = broken.rule}};
    const auto deciding = [&](auto compare_rules) {
      return probes_where([&](const Probe& each) {
        return each.name.starts_with("rule.") && compare_rules(each.rule, broken.rule);
      });
    };
    const Calibration found = calibrated(weaker, deciding(std::equal_to()));
    EXPECT_THAT(summary(found), HasSubstr("Refuted: " + std::string(broken.name) + ". "));
    EXPECT_THAT(summary(found), HasSubstr("FAILED"));
    const Calibration earlier = calibrated(weaker, deciding(std::less()), {.crowd = {4, 0}});
    EXPECT_FALSE(earlier.is_refuted()) << broken.name << '\n' << summary(earlier);
  }
}

TEST(Calibrate, AFaultOrATimeOutCostsOneProbeAndIsNotAgreement) {
  const std::vector<Probe> probes = all_probes();
  const Calibration found = calibrated({.faults = {2}, .time_outs = {3}},
                                       std::span(probes).first(3), {.least_launches = 2});
  EXPECT_THAT(found.comparisons.at(0).trouble, HasSubstr("faulted"));
  EXPECT_THAT(found.comparisons.at(1).trouble, HasSubstr("timed out"));
  EXPECT_EQ(found.standing_of(probes[0].rule), Standing::not_run);
  EXPECT_EQ(found.standing_of(probes[2].rule), Standing::unshaken);
  EXPECT_THAT(summary(found), HasSubstr("INCOMPLETE: 2 of 3 probes"));
  EXPECT_THAT(to_json(found), HasSubstr(R"("verdict": "incomplete")"));
}

TEST(Calibrate, LeavesAGpuThatKeepsFailingAloneAndStopsAtTheDeadline) {
  const std::vector<Probe> probes = all_probes();
  const std::span few = std::span(probes).first(7);
  EXPECT_THAT(calibrated({.faults = {1, 2, 3, 4, 5, 6}}, few).comparisons.back().trouble,
              HasSubstr("given up"));
  EXPECT_EQ(calibrated({.faults = {1, 2, 3, 4, 5}}, few).comparisons.back().trouble, "");
  const Calibration late = calibrated({}, few, {.deadline = Clock::now()});
  EXPECT_EQ(late.comparisons.back().trouble, "the time ran out");
  EXPECT_THAT(summary(late), Not(HasSubstr("PASSED")));
}

TEST(Calibrate, SeesAThreadThatDidNotEnd) {
  const Probe probe = all_probes().front();
  Staged staged = Frame(probe).one_instance();
  EXPECT_FALSE(staged.has_ended());
  EXPECT_FALSE(interpreter::run_once(staged.launch, {}));
  EXPECT_TRUE(staged.has_ended());
}

TEST(Rules, EachIsNamedInTheManual) {
  const std::string page = testing::read_file(testing::source_root() / "docs/interpreter.md");
  for (const interpreter::RuleText& each : interpreter::rules())
    EXPECT_NE(page.find('`' + std::string(each.name) + '`'), page.npos) << each.name;
}

TEST(MesaFaults, EachTestIsAKnownFailureAndIsInTheManual) {
  const auto read = [](const char* name) {
    return testing::read_file(testing::source_root() / "docs/known-failures" / name);
  };
  for (const MesaFault& fault : mesa_faults()) {
    const std::string test(fault.smallest_test);
    EXPECT_THAT(read("mesa-26.1.6.txt"), HasSubstr(test + ",Fail"));
    EXPECT_THAT(read("mesa-26.1.6.md"), HasSubstr('`' + test + '`'));
  }
}

// The interpreter stands in for the device, with a compiler that has the fault or not.
TEST(MesaFaults, AreShownOrNotAsTheRunReports) {
  const testing::ScratchFolder folder;
  const auto trial = [&](const std::string& options) {
    const auto script =
        folder.write("run", "#!/bin/sh\nexec '" LITMUS_PROGRAM "' run \"$2\" --json - " + options);
    std::filesystem::permissions(script, std::filesystem::perms::owner_all);
    return describe(
        try_fault(script, {}, mesa_faults()[3], {}, Clock::now() + std::chrono::minutes(1)));
  };
  EXPECT_THAT(trial(""), HasSubstr(": not shown in "));
  EXPECT_THAT(trial("--mutant release_dropped"), HasSubstr(": shown in 1 of "));
}

TEST(MesaFaults, AreEachRunOnTheDeviceOfAVulkanDriver) {
  std::string log;
  const Calibration found{.mesa =
                              try_faults(LITMUS_PROGRAM, "lavapipe", std::chrono::milliseconds(10),
                                         Clock::now() + std::chrono::minutes(5),
                                         [&](const FaultTrial& each) { log += describe(each); })};
  ASSERT_EQ(found.mesa.trials.size(), mesa_faults().size());
  for (const FaultTrial& each : found.mesa.trials)
    EXPECT_THAT(each.status, ::testing::AnyOf("pass", "fail", "skip")) << describe(each);
  EXPECT_THAT(log, ::testing::ContainsRegex("fault 4[^:]*: not shown in [1-9]"));
  EXPECT_THAT(summary(found), HasSubstr("Known Mesa faults on Mesa "));
  EXPECT_THAT(to_json(found), HasSubstr(R"("status": "not_shown")"));
}

TEST(MesaFaults, ATestThatGivesNoReportIsNotJudged) {
  const testing::ScratchFolder folder;
  folder.write("endless", "#!/bin/sh\nexec sleep 60\n");
  std::filesystem::permissions(folder.path() / "endless", std::filesystem::perms::owner_all);
  const auto trial = [](const std::string& program, std::chrono::milliseconds limit) {
    return describe(try_fault(program, {}, mesa_faults().front(), {}, Clock::now() + limit));
  };
  EXPECT_THAT(trial("/bin/false", std::chrono::minutes(1)),
              HasSubstr("not judged: `litmus run` wrote no report"));
  EXPECT_THAT(trial(folder.path() / "endless", std::chrono::milliseconds(50)),
              HasSubstr("not judged: `litmus run` was stopped"));
}

}  // namespace
}  // namespace litmus::calibrate

int main(int argc, char** argv) {
  litmus::process::serve_if_worker(argc, argv, {litmus::vulkan::list_role});
  ::testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
