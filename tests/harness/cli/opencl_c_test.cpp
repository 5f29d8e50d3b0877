// What the commands do with a test that is written in OpenCL C.
#include "tests/harness/cli/shell.h"
#include "tests/support/files.h"

namespace litmus::testing {
namespace {

using results::Status;
using ::testing::AllOf;
using ::testing::HasSubstr;
using OpenClCTests = Shell;

std::string passing_a_message(int device, const std::string& receiving) {
  return R"(OPENCL mp
{ atomic_int data[2] = {0, 0}; }
P0@wg 0, dev 0 (global atomic_int* data, global atomic_int* flag) {
  atomic_store_explicit(&data[1], 1, memory_order_relaxed, memory_scope_all_devices);
  atomic_store_explicit(flag, 1, memory_order_release, memory_scope_all_devices);
}
P1@wg 1, dev )" +
         std::to_string(device) + R"( (global atomic_int* data, global atomic_int* flag) {
  int seen = 1, idle = 5;
)" + receiving +
         R"(
  int got = atomic_load_explicit(data + 1, memory_order_relaxed, memory_scope_all_devices);
}
exists (1:seen = 1 /\ 1:got = 0))";
}

const std::string by_load =
    "seen = atomic_load_explicit(flag, memory_order_acquire, memory_scope_all_devices);";

TEST_F(OpenClCTests, EveryCommandKeepsTheUsersNames) {
  write("mp.litmus", passing_a_message(0, by_load));
  EXPECT_THAT(expect(0, "litmus check mp.litmus").out, HasSubstr("1:seen=1; 1:got=1;"));
  EXPECT_THAT(expect(0, "litmus explain mp.litmus").out,
              AllOf(HasSubstr("P1:seen=1 P1:got=0"), HasSubstr("reads data[1] = 0")));
  EXPECT_THAT(expect(0, "litmus compile --emit opencl mp.litmus").out, HasSubstr("kernel"));
  const std::string relaxed = " --mutant atomic_semantics_ignored";
  expect(0, "litmus shrink mp.litmus --out bug" + relaxed);
  EXPECT_THAT(read("bug/test.litmus"),
              AllOf(HasSubstr("P1:got"), ::testing::Not(HasSubstr("idle"))));
  expect(1, "litmus run bug" + relaxed);
  expect(0, "litmus run bug");
}

TEST_F(OpenClCTests, SeveralDevicesAreCheckedButNotRun) {
  write("mp.litmus", passing_a_message(1, by_load));
  EXPECT_THAT(expect(0, "litmus check mp.litmus").out, HasSubstr("Never"));
  sh("litmus run mp.litmus --json r.json");
  EXPECT_EQ(report("r.json").tests.at(0).status, Status::skip);
  EXPECT_THAT(report("r.json").tests.at(0).reason, HasSubstr("several devices"));
}

TEST_F(OpenClCTests, AKernelHasTheFailureOrderOfItsExchange) {
  const auto run_with = [&](const std::string& failure, const std::string& options) {
    write("mp.litmus",
          passing_a_message(0,
                            "seen = 2; atomic_compare_exchange_weak_explicit(flag, &seen, 3, "
                            "memory_order_acquire, memory_order_" +
                                failure + ", memory_scope_all_devices);"));
    return sh("litmus run mp.litmus " + options).status;
  };
  EXPECT_EQ(run_with("acquire", "--json r.json"), 0);
  // The model may fail it spuriously, but the kernel has no such path to leave unproven.
  EXPECT_EQ(report("r.json").tests.at(0).status, Status::pass);
  EXPECT_EQ(run_with("acquire", "--mutant failed_exchange_relaxed"), 1);
  EXPECT_EQ(run_with("relaxed", "--mutant failed_exchange_relaxed"), 0);
}

TEST_F(OpenClCTests, TheCorpusRunsWithoutAFailureOrAnError) {
  SKIP_WITHOUT_CORPUS();
  expect(0, "litmus run --json r.json " + (corpus() / "dartagnan-opencl").string());
  const results::Report run = report("r.json");
  EXPECT_GE(std::ranges::count(run.tests, Status::pass, &results::TestResult::status), 52);
}

}  // namespace
}  // namespace litmus::testing
