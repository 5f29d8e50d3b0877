#pragma once

#include <optional>
#include <string>

#include "litmus/test.h"
#include "results/result.h"

namespace litmus::cli {

struct TitledGraph {
  std::string title;
  results::Graph graph;
};

struct Account {
  std::string text;
  // The one that answers the question: the outcome that was asked about, or else the failure, the
  // race, the hang or the condition.
  std::optional<TitledGraph> drawing;
};

// Why the test got this result, at length. For a pass, why its condition's outcome is allowed or
// forbidden. With an `outcome`, the same for that one.
Account account_of(const Test& test, const results::TestResult& result,
                   const results::Environment& environment,
                   const std::optional<Predicate>& outcome = std::nullopt);

inline std::string explain_result(const Test& test, const results::TestResult& result,
                                  const results::Environment& environment) {
  return account_of(test, result, environment).text;
}

}  // namespace litmus::cli
