#include "tests/harness/cli/shell.h"

namespace litmus::testing {
namespace {

using JUnit = Shell;

// What junit-10.xsd, the schema of Jenkins' xUnit plugin, asks of the elements that we write. Each
// expression finds the nodes that break a rule.
TEST_F(JUnit, KeepsToJenkinsSchema) {
  write("t/mp.litmus", message_passing("<&\">"));
  write("t/race.litmus", data_race);
  write("t/bad.litmus", "");
  expect(2, "litmus run t coww.payload_buffer.avail_plain --mutant release_dropped --junit r.xml");
  const auto count = [&](const std::string& nodes) {
    return std::stoi(expect(0, "xmllint --xpath 'count(" + nodes + ")' r.xml").out);
  };
  const auto other_than = [](const std::string& names) {
    return R"([not(contains(" )" + names + R"( ", concat(" ", name(), " ")))])";
  };
  for (const std::string& breach : std::vector<std::string>{
           "/*" + other_than("testsuites"),
           "/*/@*" + other_than("name time tests failures errors"),
           "/*/*" + other_than("testsuite"),
           "//testsuite[not(@name and @tests and @failures and @errors)]",
           "//testsuite/@*" + other_than("name tests failures errors skipped"),
           "//testsuite/*" + other_than("properties testcase"),
           "//properties/*" + other_than("property"),
           "//property[not(@name and @value) or count(@*) != 2 or node()]",
           "//testcase[not(@name) or normalize-space(text())]",
           "//testcase/@*" + other_than("name classname time"),
           "//testcase/*" + other_than("failure error skipped system-out"),
           "//testcase/*/@*" + other_than("message type"),
           "//testcase/*/*",
       }) {
    EXPECT_EQ(count(breach), 0) << breach;
  }
  EXPECT_EQ(count("//testsuite[@tests=4 and @failures=1 and @errors=1 and @skipped=1]"), 1);
  EXPECT_EQ(count("//failure | //error | //skipped"), 3);
}

}  // namespace
}  // namespace litmus::testing
