#include "harness/run/check.h"

#include <fmt/format.h>

#include <chrono>

#include "generators/shader/emit.h"
#include "harness/run/prediction.h"
#include "litmus/format/format.h"
#include "litmus/variables.h"
#include "results/test_text.h"
#include "results/text.h"

namespace litmus::harness {
namespace {

using Clock = std::chrono::steady_clock;

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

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

void catching_into(results::TestResult& result, const std::function<void()>& work) {
  const auto start = Clock::now();
  const auto end_as = [&](results::Status status, const std::exception& cause) {
    result.status = status;
    result.reason = cause.what();
  };
  try {
    work();
  } catch (const ParseError& error) {
    result.unreadable = true;
    end_as(results::Status::error, error);
  } catch (const generators::Unsupported& error) {
    end_as(results::Status::skip, error);
  } catch (const std::exception& error) {
    end_as(results::Status::error, error);
  }
  result.seconds = seconds_since(start);
}

results::TestResult with_loaded(
    const Case& given,
    const std::function<void(const generators::Generated&, results::TestResult&)>& work) {
  results::TestResult result{.name = given.handle, .file = given.is_file ? given.handle : ""};
  catching_into(result, [&] {
    const generators::Generated loaded = given.load();
    result.name = loaded.test.name;
    work(loaded, result);
  });
  return result;
}

Checked check(const Case& given, const ModelOptions& options) {
  const auto start = Clock::now();
  Checked checked;
  checked.result = with_loaded(given, [&](const auto& loaded, results::TestResult& result) {
    const Test& test = loaded.test;
    const std::vector<Variable> named = named_variables(test);
    record_analysis(test, named, analyse(test, named, options), result);
    std::string remarks = result.racy ? fmt::format("Race {}\n", result.reason) : "";
    if (!test.expectations.empty()) remarks += check_expectations(test, result);
    result.seconds = seconds_since(start);
    checked.text =
        results::printable(results::describe_like_herd(test, named, result) + remarks + "\n");
  });
  return checked;
}

}  // namespace litmus::harness
