#include <fstream>
#include <nlohmann/json.hpp>

#include "tests/harness/script/answer/answers.h"
#include "tests/support/files.h"

namespace litmus::script {
namespace {

using litmus::testing::corpus;

TEST(ShaderCorpus, EachShaderGetsTheVerdictOfItsName) {
  SKIP_WITHOUT_CORPUS();
  std::size_t files = 0;
  for (const auto& entry : std::filesystem::directory_iterator(corpus() / "shaders")) {
    const Result<Answer> found = answer(read_script(entry.path(), {}));
    ASSERT_TRUE(found) << entry.path() << found.error().what;
    const bool is_racy = entry.path().stem().string().ends_with("-racy");
    EXPECT_EQ(kind_of(*found), is_racy ? std::optional(Finding::Kind::race) : std::nullopt)
        << found->text;
    ++files;
  }
  EXPECT_GE(files, 10U);
}

// docs/checking-shaders.md explains these. The first two race only for an argument that has no
// @Input, and the rest have faults that Dartagnan does not look for.
const std::set<std::string> racy_if_pushed{
    "gpuverify/null_pointers/null_pointer_assignment_unequal.spvasm",
    "gpuverify/null_pointers/null_pointer_greater.spvasm"};
const std::map<std::string, Finding::Kind> other_faults{
    {"alignment/alignment3-struct-local.spvasm", Finding::Kind::stray_access},
    {"alignment/alignment4-struct-local.spvasm", Finding::Kind::stray_access},
    {"alignment/alignment5-struct-local.spvasm", Finding::Kind::stray_access},
    {"alignment/array-stride-array-input.spvasm", Finding::Kind::stray_access},
    {"alignment/array-stride-runtime-array-input.spvasm", Finding::Kind::stray_access},
    {"gpuverify/atomics/histo.spvasm", Finding::Kind::unwritten_memory},
    {"gpuverify/barrier_intervals/test2.spvasm", Finding::Kind::divergent_barrier},
    {"gpuverify/sourcelocation_tests/barrier_divergence/fail.spvasm",
     Finding::Kind::divergent_barrier}};

TEST(ShaderCorpus, WeDifferFromDartagnanOnlyAsDocumented) {
  SKIP_WITHOUT_CORPUS();
  const std::filesystem::path folder = corpus() / "dartagnan-spirv";
  std::ifstream lines(folder / "expected.jsonl");
  std::size_t files = 0;
  for (std::string line; std::getline(lines, line); ++files) {
    const auto expected = nlohmann::json::parse(line);
    const std::string file = expected.at("file");
    const Result<Answer> found =
        answer(read_script(folder / file, {.push = racy_if_pushed.contains(file) ? "0,1" : ""}));
    EXPECT_TRUE(found) << file << ": " << found.error().what;
    if (!found) continue;
    const bool racy = found->outcomes.race.has_value();
    EXPECT_EQ(racy, expected.value("racy", racy)) << found->text;
    EXPECT_EQ(found->claims_hold, expected.value("condition_holds", found->claims_hold))
        << found->text;
    if (racy) continue;
    const auto fault = other_faults.find(file);
    EXPECT_EQ(kind_of(*found),
              fault == other_faults.end() ? std::nullopt : std::optional(fault->second))
        << found->text;
  }
  EXPECT_GE(files, 78U);
}

}  // namespace
}  // namespace litmus::script
