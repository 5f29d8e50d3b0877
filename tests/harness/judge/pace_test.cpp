// How a device's time is spent, on a device that counts its dispatches.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <set>

#include "harness/pipeline.h"
#include "harness/select/budget_order.h"
#include "tests/harness/judge/mock_device.h"

namespace litmus::harness {
namespace {

using results::TestResult;
using results::Worth;
using ::testing::AllOf;
using ::testing::Each;
using ::testing::ElementsAre;

constexpr std::uint32_t whole_time = 300;  // in dispatches
constexpr std::uint32_t short_run = 8;     // of a twin
constexpr std::uint32_t trial_run = 64;
constexpr std::uint32_t short_test = 32;  // between workgroups

// Shows the weak outcome of store buffering in every `period`th dispatch of the first shader, which
// is the twin's. All else that it shows is a state that each shape used here allows.
class CountingDevice final : public MockDevice {
 public:
  CountingDevice(std::uint32_t period, std::vector<std::uint32_t>& lengths)
      : period_(period), lengths_(lengths) {}

  Result<Observation> execute(const Module& module, const Compiled&) override {
    if (std::exchange(is_lost, false)) throw std::runtime_error("device lost");
    const bool is_twin = lengths_.empty();
    Observation seen;
    std::uint32_t dispatches = 0;
    for (bool goes_on = true; goes_on && dispatches < whole_time;) {
      Histogram latest{{{1, 1}, 100}};
      if (++dispatches % period_ == 0 && is_twin) latest[weak] = 5;
      for (const auto& [state, count] : latest) seen.histogram[state] += count;
      goes_on = !module.goes_on || module.goes_on(dispatches, latest);
    }
    lengths_.push_back(dispatches);
    return seen;
  }

  bool is_lost = false;  // for one module
  State weak{0, 0};

 private:
  std::uint32_t period_;
  std::vector<std::uint32_t>& lengths_;
};

std::string two_threads(const char* shape, const char* ordering, const char* flag = "buffer") {
  return fmt::format("{}.place_cross_wg.scope_dv.sync_{}.payload_buffer.flag_{}{}.avail_atomic",
                     shape, ordering, flag,
                     ordering == std::string_view("relaxed") ? "" : ".mask_buffer");
}

class Pace : public ::testing::Test {
 protected:
  CountingDevice& open(std::uint32_t period) {
    auto owned = std::make_unique<CountingDevice>(period, lengths);
    CountingDevice& device = *owned;
    target = {.executor = std::move(owned), .is_paced = true};
    return device;
  }
  TestResult run(const std::string& name) const { return run_case(target, Case::named(name)); }

  std::vector<std::uint32_t> lengths;
  Target target;
  const std::string store_buffering = two_threads("sb", "rmw");
};

TEST_F(Pace, ATestRunsAsLongAsItsTwinNeededForSevenBursts) {
  open(10);
  const TestResult result = run(store_buffering);
  ASSERT_EQ(result.worth, Worth::confident) << result.reason;
  EXPECT_THAT(lengths, ElementsAre(70, 70));
  EXPECT_EQ(result.twin.value().sightings, 35);
}

TEST_F(Pace, ATwinThatRarelyShowsGivesItsTestsTheWholeTime) {
  open(60);
  EXPECT_EQ(run(store_buffering).worth, Worth::confident);
  EXPECT_THAT(lengths, ElementsAre(whole_time, whole_time));
}

TEST_F(Pace, ATwinsOwnRowIsTheRunThatItsTestsCount) {
  open(10);
  const results::Twin twin = run(store_buffering).twin.value();
  const TestResult row = run(twin.name);
  EXPECT_EQ(lengths.size(), 2);
  EXPECT_EQ(row.worth, Worth::no_twin);
  EXPECT_EQ(row.observed.value().front(), (results::Sighting{{0, 0}, twin.sightings}));
}

TEST_F(Pace, AFaultDuringATwinCostsOneTest) {
  open(whole_time + 1).is_lost = true;
  EXPECT_EQ(run(store_buffering).status, results::Status::error);
  EXPECT_EQ(run(store_buffering).worth, Worth::twin_silent);
}

TEST_F(Pace, ATwinThatFailsIsNamedAndGivesNoConfidence) {
  open(1).weak = {7, 7};
  const TestResult result = run(store_buffering);
  EXPECT_EQ(result.worth, Worth::no_twin);
  EXPECT_THAT(result.unchecked, ElementsAre(::testing::HasSubstr("forbidden outcome")));
}

TEST_F(Pace, ATwinThatIsLeftOutNeverRuns) {
  open(whole_time + 1);
  target.twins->leave_out([](const std::string&) { return true; });
  EXPECT_EQ(run(store_buffering).worth, Worth::no_twin);
  EXPECT_THAT(lengths, ElementsAre(short_test));
}

TEST_F(Pace, WithoutPacingEverythingGetsTheWholeTime) {
  open(whole_time + 1);
  target.is_paced = false;
  run(store_buffering);
  EXPECT_THAT(lengths, AllOf(::testing::SizeIs(2), Each(whole_time)));
}

TEST_F(Pace, AReorderingThatNeverShowsSoonGetsShortRuns) {
  open(whole_time + 1);
  EXPECT_EQ(run(store_buffering).worth, Worth::twin_silent);
  EXPECT_THAT(lengths, ElementsAre(trial_run, short_test));
  run(two_threads("sb", "relaxed", "physical"));
  lengths = {0};
  run("sb.place_cross_wg.scope_dv.sync_relaxed.payload_physical.flag_physical.avail_atomic");
  // Other reorderings, and this one in another kind of memory, are still unknown.
  run(two_threads("mp", "relaxed"));
  run(two_threads("sb", "relaxed", "image"));
  EXPECT_THAT(lengths, ElementsAre(0, short_run, trial_run, trial_run));
}

TEST(Twins, ASightingMakesAHiddenReorderingPromisingAgain) {
  const litmus::Test twin = Case::named(two_threads("sb", "relaxed")).load().test;
  Twins twins;
  twins.learn(twin, false);
  twins.learn(twin, false);
  int checks = 0;
  for (int i = 0; i < 64; ++i) checks += twins.is_promising(twin) ? 1 : 0;
  EXPECT_EQ(checks, 2);
  twins.learn(twin, true);
  EXPECT_TRUE(twins.is_promising(twin));
}

TEST(BudgetOrder, EveryFamilyComesOnceBeforeAnyComesTwice) {
  std::vector<Case> cases;
  Selection({.suite = generators::Suite::gate}).for_each([&](const Case& each) {
    if (!each.read_script) cases.push_back(each);
  });
  const auto family = [&](std::size_t at) { return cases[at].load().axes.front().value; };
  std::set<std::string_view> families;
  for (std::size_t at = 0; at < cases.size(); ++at) families.insert(family(at));

  std::vector<std::size_t> order = budget_order(cases, 0);
  EXPECT_NE(order, budget_order(cases, 1));
  for (std::size_t at = 0, count = families.size(); at < count; ++at)
    EXPECT_EQ(families.erase(family(order[at])), 1) << cases[order[at]].handle;
  std::ranges::sort(order);
  EXPECT_EQ(order.size(), cases.size());
  EXPECT_EQ(std::ranges::adjacent_find(order), order.end());
}

}  // namespace
}  // namespace litmus::harness
