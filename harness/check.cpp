#include "harness/check.h"

#include <fmt/core.h>

#include "harness/plan/plan.h"
#include "harness/script_case.h"
#include "results/text.h"

namespace litmus::harness {
namespace {

std::string remarks_on(const Test& test, const Analysis& analysis) {
  std::string text = analysis.race ? fmt::format("Race {}\n", finding_of(*analysis.race).what) : "";
  if (analysis.allowed.empty() && !analysis.allowed_is_cut) {
    text += test.filter ? "No execution both ends and passes the filter\n" : "No execution ends\n";
  }
  if (analysis.hang)
    text += fmt::format("Hang: {} for ever, although scheduling is fair\n", *analysis.hang);
  if (analysis.is_partial) {
    text +=
        "Partial: the test is too large to search past that, so only some of its states are "
        "judged\n";
  }
  if (analysis.has_thin_air) {
    text += "Thin air: a value may justify itself, and only the test's own values are listed\n";
  }
  return text;
}

Checked check_test(const Test& test, const ModelOptions& options) {
  const std::vector<Variable> named = named_variables(test);
  const Analysis analysis = analyse(test, named, options);
  std::string remarks = remarks_on(test, analysis);
  // A Khronos test states its own verdicts, races among them, so only they decide its status.
  std::optional<Finding> finding;
  if (analysis.race && test.expectations.empty()) finding = finding_of(*analysis.race);
  for (const Expectation& expectation : test.expectations) {
    const bool met = meets(test, expectation);
    remarks += fmt::format("Expectation {}: {}\n", expectation.text, met ? "Ok" : "No");
    if (met || finding) continue;
    finding = {Finding::Kind::false_expectation, Finding::Stage::plan,
               fmt::format("`{}` does not hold", expectation.text)};
  }
  results::TestResult result =
      with_analysis({.name = test.name, .status = results::Status::pass}, test, named, analysis);
  if (finding) result = concluded(std::move(result), *std::move(finding));
  return {std::move(result), results::printable(remarks + "\n")};
}

}  // namespace

Checked check(const Case& given, const ModelOptions& options, const SearchProgress& progress) {
  if (given.read_script) return check_script(given, {options.chains, progress});
  std::string text;
  results::TestResult result = with_loaded(given, [&](const generators::Generated& loaded) {
    Checked checked = check_test(loaded.test, options);
    text = std::move(checked.text);
    return std::move(checked.result);
  });
  return {std::move(result), std::move(text)};
}

}  // namespace litmus::harness
