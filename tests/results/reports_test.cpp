#include <gmock/gmock.h>
#include <sys/resource.h>

#include <csignal>
#include <sstream>

#include "results/csv.h"
#include "results/journal.h"
#include "results/json.h"
#include "results/report_files.h"
#include "results/text.h"
#include "tests/results/samples.h"
#include "tests/support/files.h"

namespace litmus::results {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::Optional;
using testing::read_file;
using testing::ScratchFolder;
using ::testing::ThrowsMessage;

// Writes past `bytes` fail, as they do on a full disk.
class FileSizeLimit {
 public:
  explicit FileSizeLimit(rlim_t bytes) {
    std::signal(SIGXFSZ, SIG_IGN);
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit limited{bytes, before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limited);
  }
  ~FileSizeLimit() { setrlimit(RLIMIT_FSIZE, &before_); }

 private:
  rlimit before_{};
};

TEST(Json, AReportComesBackWhole) {
  const ScratchFolder folder;
  const std::string path = folder.path() / "report.json";
  Heading heading = full_heading();
  heading.environment.seed = 1ULL << 63;
  TestResult passed = sample("b");
  passed.worth = Worth::no_twin;  // as every pass on a device has one
  ReportFiles files({.json = path});
  files.add(full_sample());
  files.add(passed);
  files.commit(heading);

  const Report report = read_report(path);
  ASSERT_EQ(files.groups().size(), 1);
  heading.groups = {files.groups().front()};
  EXPECT_EQ(report.heading, heading);
  EXPECT_EQ(report.tests, std::vector({full_sample(), passed}));
}

TEST(Json, AFailureCanBeGivenBlameAfterLaterResults) {
  const ScratchFolder folder;
  const std::string path = folder.path() / "report.json";
  TestResult failure = sample("b");
  failure.status = Status::fail;
  ReportFiles files({.json = path});
  for (const TestResult& each : {sample("a"), failure, sample("c")}) files.add(each);
  failure.blame = Blame{"nir_opt_dce", {"-gone"}};
  failure.exhibits = {{"Listing", {"one", "two"}}, {"A remark."}};
  files.amend(failure);
  failure.group = 0;
  files.commit(sample_heading());
  EXPECT_EQ(read_report(path).tests, std::vector({sample("a"), failure, sample("c")}));
}

// As litmus 0.1.0 wrote it.
TEST(Json, AReportOfTheFirstReleaseIsWrittenBackUnchanged) {
  const std::string written = R"({"format":1,
"environment":{"device":"interp","compiler":"bundled","seed":0,"version":"0.1.0","via":"spirv","chains":true,"caveat":"A pass is relative to the interpreter's rules, which are inferred and not yet checked against Apple hardware."},
"summary":{"pass":1,"fail":0,"racy":0,"skip":0,"inconclusive":0,"error":0},
"tests":[
{"name":"mp","file":"mp.litmus","status":"pass","reason":"","baseline":"unexpected_pass","racy":false,"condition_holds":false,"allowed":[{"P1:r0":0,"P1:r1":0},{"P1:r0":0,"P1:r1":1},{"P1:r0":1,"P1:r1":1}],"observed":[{"state":{"P1:r0":0,"P1:r1":0},"count":1},{"state":{"P1:r0":0,"P1:r1":1},"count":1},{"state":{"P1:r0":1,"P1:r1":1},"count":1}],"code":{"hash":"c29fb6081ed825be","barriers":14,"waits":4},"traits":{"scope":"device","semantics":"release/acquire atomic","storage":"buffer"},"instructions":4}
]}
)";
  std::istringstream stream(written);
  const Report report = parse_report(stream, "old.json");
  Summary summary;
  summary.add(report.tests.at(0));
  EXPECT_EQ(json_head(report.heading, summary) + json_of(report.tests[0]) + std::string(json_tail),
            written);
}

TEST(Json, AMarkIsPresentOnlyWhenTrue) {
  for (const char* mark : {"is_claim", "may_hang", "thin_air"}) {
    EXPECT_THAT(json_of(full_sample()), HasSubstr(std::string(mark) + "\":true"));
    EXPECT_THAT(json_of(sample("a")), Not(HasSubstr(mark)));
  }
}

TEST(Json, WhatIsNoReportIsRefusedByName) {
  const std::string head = R"({"format":1,"environment":{"device":"","compiler":"","seed":0},)";
  for (const std::string& text : std::vector<std::string>{
           "", "[]", "{}", head + R"("tests":[3]})", head + R"("tests":{"a":1}})",
           head + R"("tests":[{"name":"a","status":"fine","allowed":[]}]})",
           head + R"("tests":[{"name":"a","status":"pass","allowed":[{"x":1},{"y":1}]}]})",
           head + R"("tests":[{"name":"a","status":"pass","allowed":[{"x":1e38}]}]})",
           head + R"("shard":{"index":1,"count":0,"selected":1,"selection":""},"tests":[]})",
           std::string(100'000, '[')}) {
    std::istringstream stream(text);
    EXPECT_THAT([&] { parse_report(stream, "r.json"); },
                ThrowsMessage<BadInput>(HasSubstr("r.json: ")))
        << text.substr(0, 200);
  }
}

TEST(Json, ALaterFormatIsNamed) {
  std::istringstream stream(R"({"format":2,"tests":[{}]})");
  EXPECT_THAT([&] { parse_report(stream, "r"); }, ThrowsMessage<BadInput>(HasSubstr("format 2")));
}

TEST(Csv, NamesStayText) {
  EXPECT_EQ(csv_field("mp.a"), "mp.a");
  EXPECT_EQ(csv_field("=1+1"), "'=1+1");
  EXPECT_EQ(csv_field("a,\"b\""), "\"a,\"\"b\"\"\"");
  for (const char* name : {"=1+1", "'=1", "'a", "@x,y", "a\"b", "#1", hostile_name}) {
    EXPECT_THAT(csv_fields(csv_field(name) + ",Fail"), Optional(ElementsAre(name, "Fail")));
  }
}

TEST(Junit, OnlyAPassLooksLikeOne) {
  const ReportFormat junit = junit_format();
  EXPECT_THAT(junit.entry(sample("a")), HasSubstr("\"></testcase>"));
  EXPECT_THAT(junit.entry(sample("a", Status::fail)), HasSubstr("<failure"));
  EXPECT_THAT(junit.entry(sample("a", Status::error)), HasSubstr("<error"));
  for (const Status status : {Status::racy, Status::skip, Status::inconclusive}) {
    EXPECT_THAT(junit.entry(sample("a", status)), HasSubstr("<skipped"));
  }
}

TEST(Html, NothingInTheDataCanOpenATag) {
  HtmlPage page(full_heading(), {});
  page.add(full_sample());
  EXPECT_THAT(page.finish(), Not(HasSubstr("alert(1)")));
}

TEST(Text, ControlCharactersAndBrokenBytesAreReplaced) {
  EXPECT_EQ(printable("é\x1b[2J\xff\n"), "é\uFFFD[2J\uFFFD\n");
  EXPECT_EQ(shell_word("a b'$(c)"), "'a b'\\''$(c)'");
  EXPECT_EQ(shell_word("mp.a_b"), "mp.a_b");
}

TEST(OutputFile, AFullDiskKeepsTheOldFile) {
  const ScratchFolder folder;
  const std::string path = folder.write("report.json", "good");
  OutputFile file(path);
  {
    const FileSizeLimit limit(100);
    EXPECT_THROW(file.commit(std::string(1000, 'x')), std::system_error);
  }
  EXPECT_EQ(read_file(path), "good");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

TEST(OutputFile, WritesThroughALink) {
  const ScratchFolder folder;
  const auto real = folder.write("real", "old");
  std::filesystem::create_symlink(real, folder.path() / "link");
  write_file(folder.path() / "link", "new");
  EXPECT_EQ(read_file(real), "new");
}

TEST(Journal, KeepsEveryWholeResultWhereverItIsCut) {
  const ScratchFolder folder;
  const std::string path = folder.path() / "journal";
  {
    Journal journal(path, "run", 3, Journal::Start::afresh);
    journal.record(2, full_sample());
    journal.record(0, sample("a"));
  }
  const std::string whole = read_file(path);
  for (std::size_t size = 0; size <= whole.size(); size += size + 13 < whole.size() ? 13 : 1) {
    const std::string cut = whole.substr(0, size);
    folder.write("journal", cut);
    const auto whole_results = std::max<std::ptrdiff_t>(std::ranges::count(cut, '\n') - 1, 0);
    Journal(path, "run", 3, Journal::Start::resume).record(1, sample("b"));

    const Journal journal(path, "run", 3, Journal::Start::resume);
    ASSERT_EQ(journal.recalled(), whole_results + 1);
    EXPECT_EQ(journal.recall(1), sample("b"));
    EXPECT_EQ(journal.recall(2) == full_sample(), whole_results >= 1);
    EXPECT_EQ(journal.recall(0) == sample("a"), whole_results == 2);
  }
}

TEST(Journal, AnotherRunsIsNeitherResumedNorHarmed) {
  const ScratchFolder folder;
  const std::string path = folder.path() / "journal";
  Journal(path, "run", 1, Journal::Start::afresh).record(0, sample("a"));
  EXPECT_THROW(Journal(path, "other", 1, Journal::Start::resume), BadInput);
  const Journal resumed(path, "run", 1, Journal::Start::resume);
  EXPECT_THROW(Journal(path, "run", 1, Journal::Start::afresh), JournalBusy);
  EXPECT_EQ(resumed.recall(0), sample("a"));
}

TEST(Journal, NeverOverwritesAnotherKindOfFile) {
  const ScratchFolder folder;
  const std::string path = folder.write("notes.txt", "my notes\n");
  EXPECT_THROW(Journal(path, "run", 1, Journal::Start::afresh), BadInput);
  EXPECT_EQ(read_file(path), "my notes\n");
}

}  // namespace
}  // namespace litmus::results
