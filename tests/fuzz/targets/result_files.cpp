#include <sstream>

#include "results/baseline.h"
#include "results/html.h"
#include "results/json.h"
#include "results/name_patterns.h"
#include "results/report_format.h"
#include "tests/fuzz/targets/target.h"

namespace litmus::fuzz {
namespace {

using namespace results;

// A list is read both as known failures and as patterns to skip.
Input read_list(std::string_view input) {
  const TestResult failure{.name = "mp.scope_dv", .status = Status::fail};
  Input verdict = Input::refused;
  const auto attempt = [&](auto use) {
    try {
      use(parse_list(input, "input"));
      verdict = Input::accepted;
    } catch (const BadInput&) {
      return;
    }
  };
  attempt([&](const auto& entries) { Baseline(entries).standing_of(failure, true); });
  attempt([&](const auto& entries) { NamePatterns(entries).line_matching(failure.name); });
  return verdict;
}

std::vector<std::string> list_seeds() {
  return {
      "\xEF\xBB\xBF# Known failures\r\nmp.scope_dv,Fail\r\n\r\nsb.scope_wg,Crash  # since May\n",
      "\"tests/a,b.litmus\",Fail\n", "^mp\\..*payload_(image|buffer)\n[a-z]+_2w$\n"};
}

std::string rendered(const Report& report, const ReportFormat& format) {
  Summary summary;
  std::string entries;
  for (const TestResult& result : report.tests) {
    summary.add(result);
    if (!entries.empty()) entries += format.separator;
    entries += format.entry(result);
  }
  return format.head(report.heading, summary) + entries + std::string(format.tail);
}

Report reread(const std::string& text) {
  std::istringstream stream(text);
  return parse_report(stream, "input");
}

// Every format can show a report that was read, and JSON gives it back.
Input read_and_render(std::string_view input) {
  Report report;
  try {
    report = reread(std::string(input));
  } catch (const BadInput&) {
    return Input::refused;
  }
  for (const ReportFormat& format : {junit_format(), csv_format()}) rendered(report, format);
  HtmlPage page(report.heading, {});
  for (const TestResult& result : report.tests) page.add(result);
  page.finish();
  const std::string written = rendered(report, json_format());
  require(rendered(reread(written), json_format()) == written, "a report changed on rereading");
  return Input::accepted;
}

std::vector<std::string> report_seeds() {
  const TestResult passed{.name = "mp",
                          .file = "mp.litmus",
                          .status = Status::pass,
                          .variables = {"P1:r0", "x"},
                          .allowed = {{0, 1}, {1, 1}},
                          .observed = {{{.state = {1, 1}, .count = 3}}},
                          .code = MachineCode{"00ff", 2, 1},
                          .twin = Twin{"mp.relaxed", 12},
                          .traits = {{"scope", "dv"}}};
  TestResult failed = passed;
  failed.status = Status::fail;
  failed.reason = "a forbidden outcome";
  failed.observed->push_back({.state = {1, 0}, .count = 1, .forbidden = true});
  failed.trace = {"store", "load"};
  failed.blame = Blame{"lower_barriers", {"-fence", " store"}};
  failed.graph = Graph{{{"P0", "W x"}, {"P1", "R x"}}, {{0, 1, "rf", true}}};
  const Heading heading{.environment = {.device = "interp", .compiler = "bundled"}};
  Heading sharded = heading;
  sharded.shard = Shard{.index = 1, .count = 2, .selected = 2, .selection = "0123"};
  return {rendered({heading, {passed, failed}}, json_format()),
          rendered({sharded, {passed}}, json_format())};
}

}  // namespace

Target baseline_target() { return {"baseline", read_list, list_seeds}; }
Target report_target() { return {"report", read_and_render, report_seeds}; }

}  // namespace litmus::fuzz
