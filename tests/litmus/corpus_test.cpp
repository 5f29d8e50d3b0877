// The model against verdicts that others published or computed.
#include <gtest/gtest.h>

#include <fstream>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "litmus/format/format.h"
#include "litmus/model/analysis.h"
#include "litmus/variables.h"
#include "tests/support/files.h"

namespace litmus {
namespace {

using NamedState = std::map<std::string, Value>;

struct Comparisons {
  int conditions = 0;
  int races = 0;
  int state_sets = 0;
};

// A line of the corpus gives only the verdicts that its source states.
void check_verdicts(const Test& test, const nlohmann::json& expected, const ModelOptions& options,
                    Comparisons& made) {
  const std::vector<Variable> variables = named_variables(test);
  const Analysis analysis = analyse(test, variables, options);
  if (expected.contains("condition_holds")) {
    EXPECT_EQ(analysis.condition_holds, expected["condition_holds"].get<bool>());
    ++made.conditions;
  }
  if (expected.contains("racy")) {
    EXPECT_EQ(analysis.race.has_value(), expected["racy"].get<bool>());
    ++made.races;
  }
  if (!expected.contains("allowed")) return;

  std::set<NamedState> allowed;
  for (const State& state : analysis.allowed) {
    NamedState named;
    for (std::size_t i = 0; i < state.size(); ++i) named[name_of(test, variables[i])] = state[i];
    allowed.insert(named);
  }
  EXPECT_EQ(allowed, expected["allowed"].get<std::set<NamedState>>());
  EXPECT_FALSE(analysis.allowed_is_cut);
  ++made.state_sets;
}

TEST(Corpus, EveryExpectedVerdictAndStateSetHolds) {
  SKIP_WITHOUT_CORPUS();
  std::ifstream lines(testing::corpus() / "expected.jsonl");
  Comparisons with_chains;
  Comparisons without_chains;
  for (std::string line; std::getline(lines, line);) {
    const auto expected = nlohmann::json::parse(line);
    const std::string file = expected["file"];
    SCOPED_TRACE(file);
    const litmus::Test test = read_test(testing::corpus() / file);
    check_verdicts(test, expected, {}, with_chains);
    if (expected.contains("no_chains"))
      check_verdicts(test, expected["no_chains"], {.chains = false}, without_chains);
  }
  EXPECT_GE(with_chains.conditions, 135);
  EXPECT_GE(with_chains.races, 119);
  EXPECT_GE(with_chains.state_sets, 102);
  EXPECT_GE(without_chains.conditions, 6);
  EXPECT_GE(without_chains.races, 6);
}

TEST(Corpus, EveryKhronosExpectationHolds) {
  SKIP_WITHOUT_CORPUS();
  int count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(testing::corpus() / "khronos")) {
    const litmus::Test test = read_test(entry.path());
    for (const Expectation& expectation : test.expectations) {
      EXPECT_TRUE(meets(test, expectation)) << test.name << ": " << expectation.text;
      ++count;
    }
  }
  EXPECT_GE(count, 172);
}

}  // namespace
}  // namespace litmus
