#include "harness/cli/explanation.h"

#include <fmt/format.h>

#include "results/test_text.h"
#include "results/text.h"

namespace litmus::cli {

std::string explain_result(const Test&, const results::TestResult& result,
                           const results::Environment& environment) {
  return results::printable(
      fmt::format("With {}:\n{}\n\n{}\n{}", results::describe_target(environment),
                  results::describe_verdict(result), results::describe_histogram(result),
                  results::describe_evidence(result)));
}

}  // namespace litmus::cli
