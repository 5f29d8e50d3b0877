// The HTML report, in a real browser.
#include <fmt/format.h>

#include "results/page/evidence_quota.h"
#include "results/report_files.h"
#include "tests/harness/cli/shell.h"
#include "tests/page/browser.h"
#include "tests/results/samples.h"

namespace litmus::testing {
namespace {

using namespace ::testing;
using namespace results;

const std::string rows = "#tests a.name";

class Page : public Shell {
 protected:
  void SetUp() override {
    if (sh("command -v chromium").status != 0) GTEST_SKIP() << "no chromium to open the page in";
    folder_ = sh("printf %s \"$PWD\"").out + '/';
    browser_.emplace();
  }

  Browser& open(const std::string& address) {
    browser_->open(folder_ + address);
    return *browser_;
  }

  // As r.json and r.html.
  void store(const Heading& heading, const std::vector<TestResult>& tests) {
    ReportFiles files({.json = folder_ + "r.json", .html = folder_ + "r.html"});
    for (const TestResult& each : tests) files.add(each);
    files.commit(heading);
  }

 private:
  std::string folder_;
  std::optional<Browser> browser_;
};

TestResult placed(const std::string& name, Status status, Standing standing, const char* scope) {
  TestResult result = sample(name, status);
  result.standing = standing;
  result.traits = {{"scope", scope}, {"semantics", "fence"}};
  if (status == Status::error) result.reason = "the compiler crashed";
  return result;
}

// One test in each state, and then passes enough for several pages and blocks.
std::vector<TestResult> every_state() {
  using enum Standing;
  std::vector<TestResult> tests{
      placed("fresh", Status::fail, unlisted, "device"),
      placed("old", Status::fail, known_failure, "workgroup"),
      placed("mended", Status::pass, unexpected_pass, "device"),
      placed("dropped", Status::skip, pass_not_judged, "device"),
      placed("chancy", Status::fail, known_flake, "workgroup"),
      placed("crashed", Status::error, unlisted, "subgroup"),
      concluded({.name = "late"}, {Finding::Kind::out_of_budget, Finding::Stage::read})};
  tests[0].blame = Blame{"combine_barriers", {"-barrier"}};
  tests[0].symptoms = {"P1's loop is gone"};
  for (int i = 0; i < 2100; ++i) {
    tests.push_back(placed(fmt::format("fine.{}", i), Status::pass, unlisted, "device"));
    tests.back().traits.emplace_back("mask", i < 2 ? "buffer" : "buffer_image");
    tests.back().allowed.push_back({i + 2, -7});
  }
  return tests;
}

TEST_F(Page, SaysWhatIsWrongAndFindsEachState) {
  store(sample_heading(), every_state());
  Browser& page = open("r.html");
  EXPECT_EQ(page.text("h1"),
            "Failed: 1 new failure, 1 listed test now passes, 1 listed test no longer judged, "
            "1 error");
  EXPECT_THAT(
      page.texts("#counts a"),
      ElementsAre("1 new failure", "1 known failure", "1 newly passing", "1 error", "2,100 passes",
                  "1 no longer judged", "1 known flake", "1 out of budget"));
  const Report stored = report("r.json");
  EXPECT_THAT(page.texts(".group"), SizeIs(stored.heading.groups.size()));
  EXPECT_THAT(page.texts(".group").at(0),
              AllOf(HasSubstr(stored.heading.groups.at(stored.tests[0].group.value()).title),
                    HasSubstr("litmus explain fresh")));
  for (const auto& [state, name] : std::map<std::string, std::string>{{"new", "fresh"},
                                                                      {"known", "old"},
                                                                      {"fixed", "mended"},
                                                                      {"unjudged", "dropped"},
                                                                      {"flake", "chancy"},
                                                                      {"error", "crashed"},
                                                                      {"unrun", "late"}}) {
    page.click("#counts [data-state=" + state + "]");
    EXPECT_EQ(page.text(rows), name);
  }
  for (const auto& [words, name] : std::map<std::string, std::string>{{"COMBINE_barriers", "fresh"},
                                                                      {"unexpected pass", "mended"},
                                                                      {"newly passing", "mended"},
                                                                      {"known_failure", "old"},
                                                                      {"\"loop is\"", "fresh"}}) {
    page.evaluate(
        fmt::format("location.hash = new URLSearchParams({{q: {}}}); drawn()", json_string(words)));
    EXPECT_EQ(page.text(rows), name) << words;
  }

  open("r.html#axis.mask=buffer");
  EXPECT_THAT(page.texts(rows), ElementsAre("fine.0", "fine.1"));
  page.choose("#filter-state", "pass");
  page.click("#axes summary");
  page.choose("[id='filter-axis.mask']", "buffer_image");
  EXPECT_EQ(page.text("#matches"), "2,098 of 2,107 tests");
  EXPECT_EQ(page.text("#heat a.error"), " 1 error");
  page.click("#heat a.error");
  EXPECT_EQ(page.text(rows), "crashed");
  EXPECT_EQ(page.text("#heat a.known"), "2 / 2");
}

TEST_F(Page, ALinkListsAsManyTestsAsItCounts) {
  using enum Standing;
  std::vector<TestResult> tests;
  for (const Status status : {Status::fail, Status::error}) {
    for (const Standing standing : {unlisted, known_failure, known_flake})
      tests.push_back(placed(fmt::format("t{}", tests.size()), status, standing, "device"));
  }
  store(sample_heading(), tests);
  Browser& page = open("r.html");
  EXPECT_THAT(page.texts(".group a.known"), ElementsAre("2 known", "2 known"));
  page.click(".group a.known");
  EXPECT_THAT(page.texts(rows), ElementsAre("t1", "t2"));
  EXPECT_EQ(page.text("#notes a"), "2 more errors");
  page.click("#notes a");
  EXPECT_THAT(page.texts(rows), ElementsAre("t4", "t5"));
}

TEST_F(Page, EveryViewHasAnAddressAndTheKeyboardReachesIt) {
  store(sample_heading(), every_state());
  Browser& page = open("r.html#test=fine.2099");
  EXPECT_THAT(page.text("#outcomes"), HasSubstr("P1:r0=2101 x=-7"));
  EXPECT_THAT(page.texts(".bar"), IsEmpty());
  EXPECT_THAT(open("r.html#test=none").text("#test"), HasSubstr("no test of that name"));

  open("r.html#state=pass&page=2");
  EXPECT_EQ(page.texts(rows).at(0), "fine.50");
  page.click("#pages [rel=next]");
  page.click(rows);
  EXPECT_EQ(page.fragment(), "#state=pass&page=3&test=fine.100");
  page.go(-2);
  EXPECT_EQ(page.texts(rows).at(0), "fine.50");
  page.go(2);
  EXPECT_EQ(page.text("h1"), "fine.100");

  const auto focused = [&] { return page.evaluate("document.activeElement.textContent"); };
  open("r.html");
  page.press("Tab");
  page.press("Enter");
  EXPECT_EQ(page.fragment(), "#state=fixed");
  EXPECT_GT(page.evaluate("scrollY"), 0);
  page.go(-1);
  EXPECT_EQ(page.evaluate("scrollY"), 0);
  page.type("/e.109");
  EXPECT_EQ(page.text("#matches"), "11 of 2,107 tests");
  page.press("Enter");
  page.press("j");
  EXPECT_EQ(focused(), "fine.1090");
  page.press("Enter");
  page.press("j");
  EXPECT_EQ(page.text("h1"), "fine.1091");
  page.press("Escape");
  EXPECT_EQ(focused(), "fine.1091");
  page.go(-3);
  EXPECT_EQ(page.evaluate("visible('#search')[0].value"), "e.109");
  page.go(-1);
  EXPECT_EQ(page.evaluate("visible('#search')[0].value"), "");
  EXPECT_EQ(page.text("#matches"), "2,107 of 2,107 tests");

  open("r.html#test=old").type("/mended");
  EXPECT_EQ(page.text(rows), "mended");
}

TEST_F(Page, ADeviceRunSaysWhatEachPassIsWorth) {
  std::vector tests{sample("sure"), sample("fair"), sample("silent"), sample("alone"),
                    sample("unfit", Status::skip)};
  tests[0].twin = Twin{"alone", 40};
  tests[0].discarded = 1234;
  tests[1].twin = Twin{"t", 1};
  tests[2].twin = Twin{"t", 0};
  tests[3].unchecked = {"A deleted spin would not be seen."};
  tests[4].observed->clear();
  tests.push_back(
      concluded({.name = "late"}, {Finding::Kind::out_of_budget, Finding::Stage::read}));
  store({{.device = "gpu", .compiler = "driver", .caveat = "It has not run on hardware."}}, tests);

  Browser& page = open("r.html");
  EXPECT_EQ(page.text("h1"), "Passed: no failure in the 5 of 6 tests that the budget had time for");
  EXPECT_THAT(page.texts("td.confidence"),
              ElementsAre("99.9%", "63.2%", "0%, twin showed nothing", "no twin", "", ""));
  EXPECT_EQ(page.texts("td.discarded").at(0), "1,234");
  EXPECT_THAT(page.texts("#worth a"), ElementsAre("2 passes", "1 pass", "1 pass"));
  EXPECT_THAT(page.text("header, #notes"),
              AllOf(HasSubstr("28 executions were checked. 1,234 more"),
                    HasSubstr("only part of 1 test"), HasSubstr("It has not run on hardware.")));
  page.choose("#filter-confidence", "at_least_95");
  EXPECT_EQ(page.text(rows), "sure");
  page.choose("#filter-confidence", "below_95");
  EXPECT_THAT(page.texts(rows), ElementsAre("fair", "silent"));
  page.choose("#filter-worth", "twin_silent");
  EXPECT_EQ(page.text(rows), "silent");

  EXPECT_THAT(open("r.html#test=sure").texts(".bar"), SizeIs(1));
  EXPECT_THAT(page.text("#replay"), HasSubstr("made with gpu"));
  page.click("#outcomes a");
  EXPECT_THAT(page.text("header"), HasSubstr("Not checked: A deleted spin"));
  EXPECT_THAT(open("r.html#test=unfit").texts(".bar, .outcomes .figure"), IsEmpty());

  store({{.device = "gpu", .compiler = "driver"}},
        {concluded({.name = "rare"}, {Finding::Kind::forbidden_outcome, Finding::Stage::execute})});
  EXPECT_THAT(open("r.html#test=rare").text("#replay"), HasSubstr("by chance"));
}

TEST(EvidenceQuota, TheLargestGroupsGiveWayAndKeepTheirNewAndSmallestTests) {
  page::EvidenceQuota quota({{.tests = 9002, .known = 9000, .smallest = "small"}, {.tests = 998}});
  const auto admitted = [&](int tests, const char* name, std::uint32_t group, Standing standing) {
    const TestResult result{
        .name = name, .status = Status::fail, .standing = standing, .group = group};
    int count = 0;
    for (int i = 0; i < tests; ++i) count += quota.admits(result) ? 1 : 0;
    return count;
  };
  EXPECT_EQ(admitted(8999, "old", 0, Standing::known_failure), page::most_with_evidence - 1000);
  EXPECT_EQ(admitted(1, "small", 0, Standing::known_failure), 1);
  EXPECT_EQ(admitted(2, "fresh", 0, Standing::unlisted), 2);
  EXPECT_EQ(admitted(998, "other", 1, Standing::unlisted), 998);
}

TEST_F(Page, AUsersTestIsShownAsTextAndItsCommandReplaysIt) {
  const std::string file = "it's $(a) <b>&#%.litmus";
  write(file, message_passing(hostile_name));
  expect(1, "litmus run . --html r.html --csv r.csv --mutant atomic_semantics_ignored");
  Browser& page = open("r.html");
  page.click(".group a.name");
  EXPECT_EQ(page.text("h1"), hostile_name);
  EXPECT_EQ(page.text("#program pre"), message_passing(hostile_name));
  EXPECT_THAT(page.text("#trace"),
              AllOf(ContainsRegex("P1 [^\n]*reads x = 0, stale"), Not(HasSubstr("[0x"))));
  EXPECT_THAT(expect(1, page.evaluate("copiedBy('#replay button')")).out,
              HasSubstr("forbidden outcome"));
  EXPECT_EQ(open("r.html" + page.fragment()).text("h1"), hostile_name);

  expect(1, "litmus run . --html r.html --baseline r.csv");
  EXPECT_THAT(open("r.html").text("header"), AllOf(HasSubstr("Failed: 1 listed test now passes"),
                                                   HasSubstr("Remove it from the baseline")));
  expect(0, "litmus run . --html r.html --baseline r.csv --mutant atomic_semantics_ignored");
  EXPECT_EQ(open("r.html").text("h1"), "Passed: no new failure");
}

TEST_F(Page, ShowsAFileThatDidNotLoadAndReplaysAFalseExpectation) {
  const std::string shader = "#version 450\nvoid main() { nope; }\n";
  write("bad.comp", shader);
  write("notes.txt", "not a test\n");
  write("wrong.test",
        "NEWWG\nNEWSG\nNEWTHREAD\nst.atom.scopedev.sc0 x = 1\nNOSOLUTION consistent[X]\n");
  expect(2, "litmus check bad.comp bad.comp notes.txt wrong.test --json r.json");
  expect(0, "litmus report r.json --html r.html");
  Browser& page = open("r.html#test=wrong.test");
  EXPECT_THAT(expect(1, page.evaluate("copiedBy('#replay button')")).out,
              HasSubstr("NOSOLUTION consistent[X]: No"));
  EXPECT_EQ(open("r.html#test=bad.comp").text("#program pre"), shader);
  page.press("j");  // past the file's second copy
  EXPECT_EQ(page.fragment(), "#test=notes.txt");
  EXPECT_THAT(page.text("#program"), HasSubstr("does not hold"));
}

TEST_F(Page, GraphsAreLegibleAtAnyWidthAndInEitherScheme) {
  expect(1, "litmus run --shard 1/4 --mutant atomic_semantics_ignored --json r.json");
  expect(0, "litmus report r.json --html r.html");
  const std::vector<TestResult> tests = report("r.json").tests;
  const auto has_graph = [](const TestResult& each) {
    return each.graph && !each.graph->events.empty();
  };
  const std::string name = std::ranges::find_if(tests, has_graph)->name;
  Browser& page = open("r.html#state=new");
  page.click(rows);
  const nlohmann::json survey = page.evaluate("surveyGraphs()");
  EXPECT_GT(survey["graphs"], 10);
  EXPECT_EQ(survey["graphs"], std::ranges::count_if(tests, has_graph));
  EXPECT_EQ(survey["faults"], nlohmann::json::array());

  page.set_width(360);
  for (const std::string& view : {std::string("r.html"), "r.html#test=" + name}) {
    open(view);
    EXPECT_LE(page.evaluate("document.documentElement.scrollWidth"), 360) << view;
    for (const char* scheme : {"light", "dark"}) {
      page.set_scheme(scheme);
      EXPECT_EQ(page.evaluate("faintTexts()"), nlohmann::json::array()) << scheme;
    }
  }
  EXPECT_GT(page.evaluate("visible('#why .scroller')[0].scrollWidth"), 500);
  EXPECT_THAT(page.text(".key"), HasSubstr("reads-from: "));
  EXPECT_EQ(page.text("#program pre"), expect(0, "litmus gen " + name).out);

  EXPECT_THAT(expect(0, R"(mkdir bin; ln -s /bin/false bin/dot
                           PATH=$PWD/bin:$PATH litmus report r.json --html r.html)")
                  .err,
              HasSubstr("Is graphviz installed?"));
  EXPECT_THAT(open("r.html#test=" + name).text("#why pre"), HasSubstr("reads-from"));
}

}  // namespace
}  // namespace litmus::testing
