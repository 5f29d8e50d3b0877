// The clauses of OpenCL's memory model, each in a test written in OpenCL C.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "litmus/explain/explain.h"
#include "tests/litmus/opencl_c.h"
#include "tests/support/files.h"

namespace litmus {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using testing::judge_opencl;

std::string store_to(const std::string& flag, const std::string& order,
                     const std::string& scope = "device") {
  return fmt::format("atomic_store_explicit({}, 1, memory_order_{}, memory_scope_{});", flag, order,
                     scope);
}

// The thread goes on only if it sees the flag.
std::string seeing(const std::string& flag, const std::string& order,
                   const std::string& scope = "device") {
  return fmt::format("if (!atomic_load_explicit({}, memory_order_{}, memory_scope_{})) return;",
                     flag, order, scope);
}

const std::string both_fence =
    "atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE, memory_order_acq_rel, "
    "memory_scope_work_group);";

std::vector<std::string> reasons_against(const std::vector<std::string>& threads,
                                         const std::string& listed, const State& state) {
  const litmus::Test test = parse_litmus(testing::opencl_text(threads, listed), "t");
  return explain_state(test, test.listed, state).value().reasons;
}

TEST(OpenClModel, OnlyTheWidestScopeReachesAnotherDevice) {
  const auto races = [](int device, const std::string& sending, const std::string& receiving) {
    return judge_opencl(
               {"wg 0, dev 0: *x = 1;" + store_to("y", "release", sending),
                fmt::format("wg 1, dev {}: {} r = *x;", device, seeing("y", "acquire", receiving))},
               "")
        .race.has_value();
  };
  EXPECT_FALSE(races(0, "device", "device"));
  EXPECT_TRUE(races(1, "device", "device"));
  EXPECT_FALSE(races(1, "all_svm_devices", "all_devices"));
  EXPECT_FALSE(races(0, "all_svm_devices", "all_devices"));
  EXPECT_TRUE(races(0, "device", "all_devices"));
  EXPECT_TRUE(races(0, "work_item", "work_item"));
}

TEST(OpenClModel, HappensBeforeIsTransitiveAcrossScopes) {
  const Analysis relayed =
      judge_opencl({"wg 0, dev 0: *x = 1;" + store_to("y", "release", "work_group"),
                    "wg 0, dev 0:" + seeing("y", "acquire", "work_group") +
                        store_to("z", "release", "all_devices"),
                    "wg 0, dev 1: int r = 1;" + seeing("z", "acquire", "all_devices") + "r = *x;"},
                   "forall 2:r = 1");
  EXPECT_FALSE(relayed.race);
  EXPECT_TRUE(relayed.condition_holds);
}

TEST(OpenClModel, ARaceCannotBringItselfAbout) {
  const std::vector<std::string> threads = {"if (*x) *y = 1;", "if (*y) *x = 1;"};
  const Analysis guarded = judge_opencl(threads, "locations [x; y]");
  EXPECT_FALSE(guarded.race);
  EXPECT_THAT(guarded.allowed, ElementsAre(State{0, 0}));
  EXPECT_THAT(reasons_against(threads, "locations [x; y]", {1, 1}),
              Contains(HasSubstr("sees only a write that happens-before it")));
}

TEST(OpenClModel, ARacyProgramsReadsSeeAnyWrite) {
  const Analysis buffered =
      judge_opencl({"r = *x; *y = 1;", "r = *y; *x = 1;"}, "exists 0:r = 1 /\\ 1:r = 1");
  EXPECT_TRUE(buffered.race);
  EXPECT_TRUE(buffered.condition_holds);
  // Under the rule for visible side effects no execution of these two ends or passes the filter.
  EXPECT_TRUE(judge_opencl({"while (!*x);", "*x = 1;"}, "").race);
  EXPECT_TRUE(judge_opencl({"r = *x;", "*x = 1;"}, "filter 0:r = 1").race);
}

TEST(OpenClModel, GlobalHappensBeforeDoesNotPassThroughALocalRelay) {
  const auto races = [](const std::string& relay) {
    return judge_opencl({"wg 0: *x = 1;" + both_fence + store_to("l", "relaxed"), "wg 0:" + relay,
                         "wg 0:" + seeing("m", "relaxed") + both_fence + "r = *x;"},
                        "")
        .race.has_value();
  };
  EXPECT_TRUE(races(seeing("l", "acquire") + store_to("m", "release")));
  EXPECT_FALSE(races(seeing("l", "relaxed") + both_fence + store_to("m", "relaxed")));
}

TEST(OpenClModel, LocalSynchronizationDoesNotOrderGlobalSequentialAtomics) {
  EXPECT_TRUE(judge_opencl({"wg 0: atomic_store(x, 1);" + store_to("l", "release"),
                            "wg 0: int r = 1;" + seeing("l", "acquire") + "r = atomic_load(x);"},
                           "exists 1:r = 0")
                  .condition_holds);
}

// What the exit fence acquires comes too late for the same barrier's entry fence to release it.
TEST(OpenClModel, ABarriersEntryFenceComesBeforeItsExitFence) {
  const std::string barrier = "work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_device);";
  const auto races = [&](const std::string& order, const std::string& barriers) {
    return judge_opencl(
               {"wg 0: *x = 1;" + store_to("y", "release"),
                "wg 1: r = atomic_load_explicit(y, memory_order_" + order + ");" + barriers,
                "wg 1:" + barriers + "r = *x;"},
               "filter 1:r = 1")
        .race.has_value();
  };
  EXPECT_TRUE(races("relaxed", barrier));
  EXPECT_FALSE(races("acquire", barrier));
  EXPECT_FALSE(races("relaxed", barrier + barrier));
}

TEST(OpenClModel, HappensBeforeHasNoCycle) {
  const std::string barrier = "barrier(CLK_GLOBAL_MEM_FENCE);";
  const std::string load = "wg 0: r = atomic_load_explicit(l, memory_order_relaxed);";
  const std::vector threads = {load + both_fence + barrier,
                               "wg 0:" + barrier + both_fence + store_to("l", "relaxed")};
  EXPECT_THAT(judge_opencl(threads, "locations [0:r]").allowed, ElementsAre(State{0}));
  EXPECT_THAT(reasons_against(threads, "locations [0:r]", {1}),
              Contains(HasSubstr("happens-before may have a cycle")));
}

TEST(OpenClModel, AFailedExchangeHasItsOwnOrder) {
  const auto races = [](const std::string& failure) {
    return judge_opencl({"*x = 1;" + store_to("y", "release"),
                         "int e = 0; if (!atomic_compare_exchange_strong_explicit(y, &e, 2, "
                         "memory_order_acq_rel, memory_order_" +
                             failure + ")) r = *x;"},
                        "")
        .race.has_value();
  };
  EXPECT_TRUE(races("relaxed"));
  EXPECT_FALSE(races("acquire"));
}

// docs/model.md traces each disagreement to the specification.
TEST(Corpus, OpenClVerdictsAgreeWithDartagnansButForThoseListed) {
  SKIP_WITHOUT_CORPUS();
  const std::filesystem::path folder = testing::corpus() / "dartagnan-opencl";
  std::ifstream lines(folder / "expected.jsonl");
  std::vector<std::string> disagreements;
  int count = 0;
  for (std::string line; std::getline(lines, line); ++count) {
    const auto expected = nlohmann::json::parse(line);
    const std::string file = expected["file"];
    const Analysis analysis = analyse(read_test(folder / file), {});
    if (analysis.condition_holds != expected["condition_holds"]) {
      disagreements.push_back(file + ": condition");
    }
    const bool races = analysis.race.has_value();
    if (races != expected.value("racy", races)) disagreements.push_back(file + ": race");
  }
  EXPECT_GE(count, 85);
  EXPECT_THAT(disagreements, ElementsAre("portedFromC11/auto/linearisation.litmus: condition"));
}

}  // namespace
}  // namespace litmus
