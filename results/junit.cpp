#include <fmt/format.h>

#include "results/report_format.h"
#include "results/test_text.h"
#include "results/text.h"

namespace litmus::results {
namespace {

std::string xml_text(std::string_view text) {
  std::string escaped;
  for (const char c : printable(text)) {
    switch (c) {
      case '<': escaped += "&lt;"; break;
      case '>': escaped += "&gt;"; break;
      case '&': escaped += "&amp;"; break;
      case '"': escaped += "&quot;"; break;
      case '\t': escaped += "&#9;"; break;
      case '\n': escaped += "&#10;"; break;
      default: escaped += c;
    }
  }
  // The two code points that are valid UTF-8 and not valid XML.
  for (const std::string_view banned : {"\xEF\xBF\xBE", "\xEF\xBF\xBF"}) {
    for (auto at = escaped.find(banned); at != std::string::npos; at = escaped.find(banned, at)) {
      escaped.replace(at, banned.size(), "\uFFFD");
    }
  }
  return escaped;
}

std::string junit_head(const Heading& heading, const Summary& summary) {
  const std::uint64_t passed = summary.count(Status::pass) - summary.unexpected_passes();
  const std::uint64_t skipped = summary.total() - passed - summary.alarms() - summary.new_errors();
  const std::string counts = fmt::format(R"(tests="{}" failures="{}" errors="{}")", summary.total(),
                                         summary.alarms(), summary.new_errors());
  // Jenkins' schema has `skipped` on a suite, and not on the element around it.
  return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites {0}>
<testsuite name="litmus" {0} skipped="{3}">
<properties>
<property name="target" value="{1}"/>
<property name="caveat" value="{2}"/>
</properties>
)",
                     counts, xml_text(describe_target(heading.environment)),
                     xml_text(caveat(heading.environment)), skipped);
}

// JUnit has no word for racy, inconclusive or known to fail. None of them is a pass.
std::string junit_verdict(const TestResult& result) {
  const std::string message = xml_text(describe_verdict(result));
  if (result.alarming()) {
    return fmt::format(R"(<failure message="{}">{}</failure>)", message,
                       xml_text(describe_evidence(result)));
  }
  if (result.is_new_error()) return fmt::format(R"(<error message="{}"/>)", message);
  return result.status == Status::pass ? "" : fmt::format(R"(<skipped message="{}"/>)", message);
}

// CI viewers take class and name together as a test's identity, and names repeat across files.
std::string junit_entry(const TestResult& result) {
  return fmt::format("<testcase name=\"{}\" classname=\"{}\" time=\"{:.6f}\">{}</testcase>\n",
                     xml_text(result.name), xml_text(result.file.empty() ? "litmus" : result.file),
                     result.seconds, junit_verdict(result));
}

}  // namespace

ReportFormat junit_format() {
  return {junit_head, junit_entry, "", "</testsuite>\n</testsuites>\n"};
}

}  // namespace litmus::results
