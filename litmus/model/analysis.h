// What the memory model allows a test to do.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "litmus/limits.h"
#include "litmus/test.h"

namespace litmus {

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
  // It is too large to search past its race or hang, so the rest is about only some executions.
  bool is_partial = false;
  // A value may justify itself. Of such values, `allowed` has only those that the test mentions.
  bool has_thin_air = false;
  bool condition_holds = true;
  std::optional<Race> race;
  bool races_unfiltered = false;  // looked for only under Races::also_unfiltered
  // Who waits for ever in an execution that never ends, however fairly it is scheduled, as "P0
  // waits at `cbar.wg 1`". The filter plays no part in this.
  std::optional<std::string> hang;
};

enum class Races : std::uint8_t { filtered, also_unfiltered };

// Each function here may throw LimitExceeded.
Analysis analyse(const Test& test, std::span<const Variable> observed,
                 const ModelOptions& options = {}, Races races = Races::filtered);

// Analysis::hang, without the cost of the rest.
bool may_spin_forever(const Test& test, const ModelOptions& options = {});

// Whether a Khronos expectation line is true of the test.
bool meets(const Test& test, const Expectation& expectation);

}  // namespace litmus
