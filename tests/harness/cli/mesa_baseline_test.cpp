// The list of Mesa's known failures against the gate that it describes.
#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "tests/harness/cli/shell.h"

namespace litmus::testing {
namespace {

using Names = std::set<std::string>;

const std::string mesa_version = "26.1.6";
const std::string baseline = fmt::format("docs/known-failures/mesa-{}.txt", mesa_version);

// The first field of each line that is not a comment.
Names names_in(const std::string& text) {
  Names names;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    if (!line.empty() && !line.starts_with('#')) names.insert(line.substr(0, line.find(',')));
  }
  return names;
}

using MesaBaseline = Shell;

TEST_F(MesaBaseline, ListsOnlyTestsOfTheGate) {
  const Names gate = names_in(expect(0, "litmus gen --suite gate --list").out);
  const Names listed = names_in(read_file(source_root() / baseline));
  EXPECT_GE(listed.size(), 900);
  for (const std::string& name : listed) EXPECT_TRUE(gate.contains(name)) << name;
}

TEST_F(MesaBaseline, ListsExactlyTheFailuresInAShardOfTheGate) {
  const Finished run = sh(fmt::format(
      R"(litmus run --suite gate --shard 1/16 --compiler mesa --json r.json --baseline "$SOURCE/{}")",
      baseline));
  if (run.status == 125) GTEST_SKIP() << run.err;
  const results::Report shard = report("r.json");
  const std::string& version = shard.heading.environment.driver_version;
  if (version.find(mesa_version) == std::string::npos) GTEST_SKIP() << "no list for " << version;

  const Names listed = names_in(read_file(source_root() / baseline));
  for (const results::TestResult& result : shard.tests) {
    EXPECT_EQ(result.status == results::Status::fail, listed.contains(result.name))
        << result.name << ": " << result.reason;
  }
  const auto count = [&](results::Status status) {
    return std::ranges::count(shard.tests, status, &results::TestResult::status);
  };
  EXPECT_GE(count(results::Status::pass), 1000);
  EXPECT_GE(count(results::Status::fail), 40);
  EXPECT_EQ(run.status, 0) << run.out;
}

}  // namespace
}  // namespace litmus::testing
