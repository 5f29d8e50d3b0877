// What the model says of a test, in the form that a run needs.
#pragma once

#include <optional>
#include <vector>

#include "litmus/model/analysis.h"
#include "litmus/test.h"
#include "results/result.h"

namespace litmus::harness {

// The program to run, and which of its outcomes are forbidden.
class Prediction {
 public:
  // `filtered` is the analysis of the test as written, which must be race-free. Throws
  // generators::Unsupported if there is nothing that a dispatch could run.
  Prediction(const Test& test, std::vector<Variable> observed, const Analysis& filtered,
             const ModelOptions& options);

  const Test& runnable() const { return runnable_; }
  const std::vector<Variable>& observed() const { return observed_; }
  const ModelOptions& options() const { return options_; }
  const std::vector<State>& allowed() const { return judged_.allowed; }

  // Whether accesses were put under guards, so that not every execution performs them.
  bool is_guarded() const { return runnable_.filter.has_value(); }
  // False when executions that fail the filter race, and so promise nothing.
  bool judges_every_execution() const { return judges_every_execution_; }

  bool passes_filter(const State& state) const;
  bool forbids(const State& state) const;
  bool may_hang() const { return judged_.hang.has_value(); }

 private:
  Test runnable_;
  std::vector<Variable> observed_;
  ModelOptions options_;
  std::optional<Predicate> filter_;
  Analysis judged_;
  bool judges_every_execution_ = true;
};

Test without_filter(Test test);

// The program that `run` executes: with guards only if the test races without its filter, since
// a guard's control dependency can put an outcome such as load buffering out of a machine's reach.
Test program_to_run(const Test& test, const ModelOptions& options);

// Fills in the model's part of a result, and makes it `racy` if it is.
void record_analysis(const Test& test, const std::vector<Variable>& observed,
                     const Analysis& analysis, results::TestResult& result);

}  // namespace litmus::harness
