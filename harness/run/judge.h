// From a test to its verdict on one target.
#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <string>

#include "harness/process/through.h"
#include "harness/run/prediction.h"
#include "harness/run/selection.h"
#include "harness/target.h"
#include "results/result.h"

namespace litmus::harness {

class Audit;
class BundledCompiler;

// The trace, the cycle and the blamed pass cost more than the verdict does.
enum class Evidence : std::uint8_t { gather, leave_out };

// Any number of threads may use one at once.
class Judge {
 public:
  // `through` may be null.
  Judge(Target& target, generators::Route route, process::Through* through);

  results::TestResult judge(const Case& given, Evidence evidence = Evidence::gather);
  // For a test that has no file and no place in a suite.
  results::TestResult judge(const Test& test, Evidence evidence);

  ModelOptions model_options() const { return {.chains = target_.info().chains}; }

 private:
  void decide(const generators::Generated& generated, Evidence evidence,
              results::TestResult& result);
  Job job_for(const Test& runnable, std::span<const Variable> observed) const;
  Observation observe(const Prediction& prediction, Audit& audit);
  void run_audited(const Prediction& prediction, Audit& audit, Observation& observation);
  Histogram sample(const Test& runnable, std::span<const Variable> observed);
  void weigh_pass(const generators::Generated& generated, const Prediction& prediction,
                  const Observation& observation, results::TestResult& result);
  std::uint64_t weak_sightings(const std::string& twin);

  Target& target_;
  const BundledCompiler* bundled_;  // the target's compiler, if it is that one
  generators::Route route_;
  process::Through* through_;
  std::mutex twins_mutex_;
  std::map<std::string, std::uint64_t> twins_;  // tests share them
};

}  // namespace litmus::harness
