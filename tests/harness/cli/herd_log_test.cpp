// Logs for herd's tools. `read_log` takes less than their lexer does, so that these tests need no
// herdtools7, which Debian does not have; the last one uses mcompare7 if it is installed.
#include <regex>
#include <set>
#include <sstream>

#include "tests/harness/cli/shell.h"

namespace litmus::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Key;
using ::testing::MatchesRegex;

struct Entry {
  std::string hash;
  std::string verdict;
  std::set<std::string> states;
};
using Log = std::map<std::string, Entry>;

Entry read_entry(std::istream& lines) {
  static const std::regex count(R"(States \d+|Histogram \(\d+ states\))");
  static const std::regex state(
      R"((?:\d+ *[:*]>)?((?: ?(?:\d+:\w+|\[\w+\]|\w+\[\d+\])=-?\d+;)*)( #.*)?)");
  static const std::regex before_hash(
      R"(Witnesses|Positive: \d+ Negative: \d+|(Flag|Condition) .*|(Observation|Time) [-\w/.+]+ .*)");
  Entry entry;
  std::string line;
  std::getline(lines, line);
  EXPECT_TRUE(std::regex_match(line, count)) << line;
  for (std::smatch match; std::getline(lines, line) && std::regex_match(line, match, state);)
    entry.states.insert(match[1]);
  entry.verdict = line;
  EXPECT_THAT(line, MatchesRegex("Ok|No"));
  while (std::getline(lines, line) && std::regex_match(line, before_hash)) {
  }
  EXPECT_THAT(line, MatchesRegex("Hash=[0-9a-f]{16}"));
  entry.hash = line;
  // The lexer would take the next entry's first line for a part of this one.
  while (std::getline(lines, line) && !line.empty()) EXPECT_FALSE(line.starts_with("Test "));
  return entry;
}

Log read_log(const std::string& text) {
  static const std::regex opening(R"(Test ([-\w/.+]+) (Allowed|Forbidden|Required))");
  Log log;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with("Test ")) continue;
    std::smatch match;
    EXPECT_TRUE(std::regex_match(line, match, opening)) << line;
    const Entry entry = read_entry(lines);
    EXPECT_EQ(log.try_emplace(match[1], entry).first->second.hash, entry.hash) << line;
  }
  return log;
}

// The tests in which the run saw a state that the model's log lacks.
std::vector<std::string> surprises(const Log& model, const Log& run) {
  std::vector<std::string> names;
  for (const auto& [name, entry] : run) {
    EXPECT_EQ(entry.hash, model.at(name).hash) << name;
    if (!std::ranges::includes(model.at(name).states, entry.states)) names.push_back(name);
  }
  return names;
}

std::string with(std::string text, const std::string& old_part, const std::string& new_part) {
  return text.replace(text.find(old_part), old_part.size(), new_part);
}

class HerdLogs : public Shell {
 protected:
  Log log_of(int status, const std::string& command) const {
    return read_log(expect(status, command).out);
  }

  void write_awkward_tests() const {
    const std::string condition = "exists (P1:r0 == 1 /\\ P1:r1 == 0)";
    write("t/a/mp.litmus", message_passing());
    write("t/b/mp.litmus", with(message_passing(), "exists", "~exists"));
    write("t/c/mp.litmus", with(message_passing(), "{", "\"A copy\"\n{"));
    write("t/odd.litmus", message_passing("\"é, (odd)\""));
    write("t/open.litmus", with(message_passing("open"), condition, ""));
    write("t/race.litmus", data_race);
    write("t/array.litmus",
          "Vulkan array\n{ Note[0]=0; Note[1]=0; }\nP0@sg 0, wg 0, qf 0 ;\nst.sc0 Note[1], -2 ;\n"
          "forall (Note[1] == -2)\n");
    write("t/unreadable.litmus", "Vulkan unreadable");
    write("skips.txt", "^skipped$\n");
    write("t/skipped.litmus", message_passing("skipped"));
  }
};

TEST_F(HerdLogs, TheSmokeSuiteOnTheInterpreterStaysWithinTheModel) {
  const Log model = log_of(0, "litmus check --suite smoke --exclude 'uniform_*'");
  const Log run = log_of(0, "litmus run -v --exclude 'uniform_*' --json r.json");
  const results::Report results = report("r.json");
  EXPECT_EQ(model.size(), results.tests.size());
  for (const results::TestResult& each : results.tests)
    EXPECT_EQ(run.contains(each.name), each.status != results::Status::skip) << each.name;
  EXPECT_THAT(surprises(model, run), IsEmpty());
}

TEST_F(HerdLogs, OnlyAFailureHasAStateThatTheModelLacks) {
  write_awkward_tests();
  const Log model = log_of(2, "litmus check t");
  const std::string run = "litmus run -v t --skips skips.txt";
  EXPECT_THAT(surprises(model, log_of(2, run)), IsEmpty());
  EXPECT_THAT(surprises(model, log_of(2, run + " --device lavapipe --time 0.01")), IsEmpty());

  const Log failing = log_of(2, run + " --mutant release_dropped");
  EXPECT_THAT(surprises(model, failing),
              ElementsAre("_____odd_", "mp", MatchesRegex("mp\\+[0-9a-f]{8}")));
  EXPECT_EQ(failing.at("mp").verdict, "Ok");
  EXPECT_EQ(model.at("mp").verdict, "No");
  EXPECT_EQ(failing.at("array").verdict, "Ok");
  EXPECT_TRUE(model.contains("race") && model.contains("skipped"));
  EXPECT_FALSE(failing.contains("race") || failing.contains("skipped"));
}

TEST_F(HerdLogs, AHashKnowsTheProgramAndNotItsName) {
  write("a.litmus", message_passing("a"));
  write("b.litmus", with(message_passing("b"), "{", "\"A comment\"\n{  "));
  write("c.litmus", with(message_passing("c"), ".acq.dv", ".acq.qf"));
  write("d.litmus", with(message_passing("d"), "r1 == 0", "r1 == 1"));
  const Log log = log_of(0, "litmus check .");
  EXPECT_EQ(log.at("a").hash, log.at("b").hash);
  EXPECT_NE(log.at("a").hash, log.at("c").hash);
  EXPECT_NE(log.at("a").hash, log.at("d").hash);
}

TEST_F(HerdLogs, ShardsAndStoredReportsNameATestAsTheWholeRunDoes) {
  write_awkward_tests();
  const Log model = log_of(0, "litmus check t/a t/b");
  expect(0, "litmus run t/a t/b --shard 1/2 --json 1.json");
  const Log second = log_of(0, "litmus run -v t/a t/b --shard 2/2 --json 2.json");
  EXPECT_THAT(second, ElementsAre(Key(model.rbegin()->first)));
  const Log merged = log_of(0, "litmus merge -v 1.json 2.json");
  EXPECT_EQ(merged.size(), 2);
  EXPECT_THAT(surprises(model, merged), IsEmpty());
}

TEST_F(HerdLogs, WhatOnlyARunObservesIsAComment) {
  write_awkward_tests();
  EXPECT_THAT(expect(1, "litmus run -v t/open.litmus --mutant release_dropped").out,
              HasSubstr("*> # 1:r0=1; 1:r1=0; [x]=1; [y]=1;\n"));
}

TEST_F(HerdLogs, AStateThatFailsTheFilterIsNoSurprise) {
  write("f.litmus", with(message_passing(), "exists", "filter (P1:r0 == 7)\nexists"));
  const Log run = read_log(sh("litmus run -v f.litmus").out);
  EXPECT_THAT(run.at("mp").states, IsEmpty());
}

TEST_F(HerdLogs, McompareReadsThem) {
  if (sh("command -v mcompare7").status != 0) GTEST_SKIP() << "mcompare7 is not installed";
  write_awkward_tests();
  expect(2, "litmus check t > model.log");
  expect(2, "litmus run -v t --skips skips.txt --mutant release_dropped > run.log");
  EXPECT_EQ(expect(0, "mcompare7 -pos more model.log run.log").err, "");
  EXPECT_THAT(read("more"), MatchesRegex("_____odd_\nmp\nmp\\+[0-9a-f]{8}\n"));
  expect(0, "litmus check t/b > other.log");
  EXPECT_THAT(expect(2, "mcompare7 model.log other.log").err, HasSubstr("Hash mismatch"));
}

}  // namespace
}  // namespace litmus::testing
