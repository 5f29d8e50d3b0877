// What the model says of a test, and the program that a run of it executes.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "harness/plan/guarded_paths.h"
#include "litmus/finding.h"
#include "results/result.h"

namespace litmus::harness {

// Of the test as it is written.
struct Prediction {
  std::vector<Variable> observed;
  Analysis analysis;
  GuardedPaths paths;  // only if it has no filter
};

Result<Prediction> predict(const Test& test, const ModelOptions& options);

// The result with the model's part filled in.
results::TestResult with_analysis(results::TestResult result, const Test& test,
                                  std::span<const Variable> observed, const Analysis& analysis);
Finding finding_of(const Race& race);

// The program to run, and which of its outcomes are forbidden.
struct Plan {
  Test runnable;                     // it keeps the filter only if that became guards
  std::vector<std::string> changes;  // what a pass should say of how it differs from the test
  std::vector<Variable> observed;
  ModelOptions options;
  std::optional<Predicate> filter;
  bool filter_can_pass = true;
  bool judges_every_execution = true;  // false when those that fail the filter race
  std::vector<State> allowed;          // sorted
  bool may_hang = false;
  GuardedPaths paths;

  bool passes_filter(const State& state) const;
  std::function<bool(const State&)> race_filter() const;  // null if it judges every execution
  bool forbids(const State& state) const;
};

// There is none for a test that races, or that no dispatch can run.
Result<Plan> make_plan(const Test& test, Prediction prediction, const ModelOptions& options);

// Plan::runnable, for a test that may race too.
Result<Test> program_to_run(const Test& test, const ModelOptions& options);

}  // namespace litmus::harness
