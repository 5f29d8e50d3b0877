// What the model finds wrong with a test itself, whatever the target does with it: a `forall` or
// `~exists` that is false, or an execution that never ends.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "results/result.h"

namespace litmus::results {

// A phrase for each such doubt about this test that is not its reason already.
std::vector<std::string_view> doubts_about(const TestResult& result);

// --assert: a false claim, a race or a possible hang becomes a `fail`, and a claim that thin air
// leaves undecided an `error`. A Khronos test states its own verdicts, and a shader is always
// held to its claims, so both are left alone.
void assert_claims(TestResult& result);

class ClaimTally {
 public:
  void add(const TestResult& result);
  // A line for each kind of doubt that arose, which names its first test.
  std::string describe() const;

 private:
  struct Count {
    std::uint64_t tests = 0;
    std::string first;
  };

  std::array<Count, 3> by_doubt_;
};

}  // namespace litmus::results
