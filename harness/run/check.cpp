#include "harness/run/check.h"

#include <fmt/format.h>

#include <chrono>

#include "harness/run/catching.h"
#include "harness/run/prediction.h"
#include "litmus/variables.h"
#include "results/test_text.h"
#include "results/text.h"

namespace litmus::harness {
namespace {

// A Khronos test states its own verdicts, races among them, so only they decide its status.
std::string check_expectations(const Test& test, results::TestResult& result) {
  std::string text;
  result.status = results::Status::pass;
  result.reason.clear();
  for (const Expectation& expectation : test.expectations) {
    const bool met = meets(test, expectation);
    text += fmt::format("Expectation {}: {}\n", expectation.text, met ? "Ok" : "No");
    if (met || result.status == results::Status::fail) continue;
    result.status = results::Status::fail;
    result.reason = fmt::format("`{}` does not hold", expectation.text);
  }
  return text;
}

}  // namespace

Checked check(const Case& given, const ModelOptions& options) {
  using Clock = std::chrono::steady_clock;
  const auto start = Clock::now();
  Checked checked;
  checked.result = with_loaded(given, [&](const auto& loaded, results::TestResult& result) {
    const Test& test = loaded.test;
    const std::vector<Variable> named = named_variables(test);
    const Analysis analysis = analyse(test, named, options);
    record_analysis(test, named, analysis, result);
    if (!result.racy) result.status = results::Status::pass;
    std::string remarks = result.racy ? fmt::format("Race {}\n", result.reason) : "";
    if (analysis.allowed.empty() && !analysis.allowed_is_cut) {
      remarks +=
          test.filter ? "No execution both ends and passes the filter\n" : "No execution ends\n";
    }
    if (analysis.hang) {
      remarks += fmt::format("Hang: {} for ever, although scheduling is fair\n", *analysis.hang);
    }
    if (analysis.has_thin_air) {
      remarks +=
          "Thin air: a value may justify itself, and only the test's own values are listed\n";
    }
    if (!test.expectations.empty()) remarks += check_expectations(test, result);
    result.seconds = std::chrono::duration<double>(Clock::now() - start).count();
    checked.text =
        results::printable(results::describe_like_herd(test, named, result) + remarks + "\n");
  });
  return checked;
}

}  // namespace litmus::harness
