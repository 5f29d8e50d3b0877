// What the memory model allows a test to do.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "litmus/test.h"

namespace litmus {

// The test is past a stated limit, so there is no answer. what() names the limit.
struct LimitExceeded : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct ModelOptions {
  bool chains = true;  // availability and visibility chains of more than one element
};

// Two accesses that race, each as "P0: st.sc0 x, 1".
struct Race {
  std::string first;
  std::string second;
};

// About the consistent executions that end and pass the filter, racy ones included.
struct Analysis {
  std::vector<State> allowed;   // sorted, each once
  bool allowed_is_cut = false;  // there are more; the condition and the race are still decided
  bool condition_holds = true;
  std::optional<Race> race;
};

// `observed` must hold all that the condition names.
Analysis analyse(const Test& test, std::span<const Variable> observed,
                 const ModelOptions& options = {});

// Whether a Khronos expectation line is true of the test.
bool meets(const Test& test, const Expectation& expectation);

}  // namespace litmus
