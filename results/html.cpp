// One page with its style, script and data inside. The data is the JSON report; the script builds
// every node from it with textContent, so no name or message is ever read as markup.
#include "page/embedded.h"
#include "results/json.h"
#include "results/report_format.h"
#include "results/text.h"

namespace litmus::results {
namespace {

// In JSON a '<' can only be inside a string, where this escape means the same. With none left,
// nothing can end the script element.
std::string inert(std::string_view json) {
  std::string escaped;
  escaped.reserve(json.size());
  for (const char c : json) {
    if (c == '<') {
      escaped += "\\u003c";
    } else {
      escaped += c;
    }
  }
  return escaped;
}

std::string html_head(const Heading& heading, const Summary& summary) {
  return std::string(embedded_page) +
         "<script type=\"application/json\" id=\"report\">{\"target\":" +
         inert(json_string(describe_target(heading.environment)) +
               ",\"report\":" + json_head(heading, summary));
}

std::string html_entry(const TestResult& result) { return inert(json_of(result)); }

}  // namespace

ReportFormat html_format() { return {html_head, html_entry, ",\n", "\n]}}</script>\n"}; }

}  // namespace litmus::results
