// The generated shaders in each command, and the faults that only they can show.
#include <fmt/core.h>

#include "tests/harness/cli/shell.h"

namespace litmus::testing {
namespace {

using results::Status;
using results::TestResult;
using ::testing::HasSubstr;

const std::string uniform_scan =
    "uniform_scan.size_33.model_glsl450.sync_barrier.payload_workgroup.loop_loaded";

using Uniform = Shell;

TEST_F(Uniform, WrittenScriptsRunToTheSameResults) {
  const std::string chosen = "--suite smoke --filter 'uniform_*.size_33.*'";
  expect(0, "litmus run --json named.json " + chosen);
  expect(0, "litmus gen --out scripts " + chosen + " && litmus run scripts --json files.json");
  const std::vector<TestResult> named = report("named.json").tests;
  const std::vector<TestResult> files = report("files.json").tests;
  ASSERT_EQ(files.size(), named.size());
  for (const TestResult& result : named) {
    const auto file = std::ranges::find(files, result.name, &TestResult::name);
    ASSERT_NE(file, files.end()) << result.name;
    EXPECT_EQ(result.status, Status::pass) << result.name;
    EXPECT_EQ(file->status, Status::pass) << result.name;
    EXPECT_EQ(file->observed, result.observed) << result.name;
  }
}

TEST_F(Uniform, EachCommandTakesOneByName) {
  EXPECT_THAT(expect(0, "litmus check " + uniform_scan).out,
              HasSubstr("EQ_BUFFER expected` holds"));
  EXPECT_THAT(expect(0, "litmus explain " + uniform_scan).out, HasSubstr("void main()"));
  EXPECT_THAT(expect(0, "litmus compile --emit glsl " + uniform_scan).out, HasSubstr("#version"));
  EXPECT_THAT(expect(0, "litmus compile --emit ir " + uniform_scan).out, HasSubstr("gather"));
  EXPECT_THAT(expect(2, "litmus shrink " + uniform_scan).err, HasSubstr("editing its name"));
  EXPECT_THAT(expect(2, "litmus run --groups 3 " + uniform_scan).err, HasSubstr("--groups 3"));
}

TEST_F(Uniform, FailuresAreGroupedByTheirAxesAndCanBeListed) {
  const std::string run =
      "litmus run --filter 'uniform_exchange.size_64.*' --through "
      "\"$SOURCE/tests/harness/break-uniform-code.sh barrier_in_call {in} {out}\" ";
  EXPECT_THAT(expect(1, run + "--csv r.csv").out, HasSubstr("site"));
  expect(0, "cut -d, -f1,2 r.csv | grep ',Fail$' > known.txt && " + run + "--baseline known.txt");
}

// The generator's results are for any subgroup of two or more.
TEST_F(Uniform, ResultsDoNotDependOnTheSizeOfASubgroup) {
  expect(0, "litmus gen --suite smoke --filter 'uniform_subgroup_*' --out scripts");
  for (const int size : {4, 128})
    expect(0, fmt::format("litmus check scripts --subgroup-size {}", size));
}

struct UniformFault {
  std::string_view name;
  std::string_view filter;  // some tests of the smoke suite, since a tool is slow
};

class UniformFaults : public Shell, public ::testing::WithParamInterface<UniformFault> {};

TEST_P(UniformFaults, SmokeCatchesIt) {
  const auto [fault, filter] = GetParam();
  expect(1, fmt::format("litmus run --suite smoke --filter 'uniform_{}' --json r.json --through "
                        "\"$SOURCE/tests/harness/break-uniform-code.sh {} {{in}} {{out}}\"",
                        filter, fault));
  for (const TestResult& result : report("r.json").tests) {
    ASSERT_EQ(result.status, Status::fail) << result.name << ": " << result.reason;
    EXPECT_EQ(result.finding->stage, Finding::Stage::transform) << result.name;
  }
}

TEST_F(Uniform, TheToolWithNoFaultPasses) {
  expect(0,
         "litmus run --filter 'uniform_rotate.*' --through "
         "\"$SOURCE/tests/harness/break-uniform-code.sh none {in} {out}\"");
}

constexpr std::string_view direct = "rotate.size_64.model_vulkan.payload_*[pre]";

INSTANTIATE_TEST_SUITE_P(Each, UniformFaults,
                         ::testing::ValuesIn(std::vector<UniformFault>{
                             {"store_sinks", direct},
                             {"store_rises", direct},
                             {"load_sinks", direct},
                             {"load_rises", direct},
                             {"barrier_in_loop", "exchange.*.payload_workgroup.loop_*"},
                             {"barrier_in_branch", "exchange.*.site_[ieg]*"},
                             {"barrier_in_call", "exchange.*.site_call*"},
                             {"size_64", "*.size_8x8.*"},
                             {"size_rounded_down", "exchange.size_63.*"},
                             {"size_not_whole", "exchange.size_65.*"},
                             {"size_x_alone", "exchange.size_32x2.*"},
                             {"size_without_z", "exchange.size_4x4x4.*"},
                             {"size_in_10_bits", "*.size_1024.*"},
                             {"size_unspecialised", "*.sizing_spec"},
                             {"subgroup_widened", "subgroup_alternate.*"},
                             {"coherent_variable", "rotate.size_64.model_glsl450.payload_*[re]"},
                             {"coherent_member", "*.declared_member"},
                             {"coherent_parameter", "*.declared_parameter.*"},
                             {"argument_copied", "rotate.*.payload_workgroup.param_array*"},
                             {"zeroed_late", "*.init_zero"},
                             {"zeroed_never", "*.init_zero"}}),
                         [](const auto& each) { return std::string(each.param.name); });

}  // namespace
}  // namespace litmus::testing
