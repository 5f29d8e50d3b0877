// How long each shader of a test goes on, where a device spends only the time that tells something.
#pragma once

#include <optional>

#include "harness/emit/emit.h"
#include "harness/pace/twins.h"

namespace litmus::harness {

// The narrowest scope that holds all its threads.
Scope distance_of(const Test& test);

// For a shader or a test that has no twin to go by.
GoesOn fixed_pace();
GoesOn fixed_pace(const Test& test);

// As long as the twin needed for full confidence, or a short run if it showed nothing.
GoesOn pace_after(const TwinRun& twin, const Test& test);

// Ends a twin's run once it has given full confidence, or early if it shows nothing; earlier still
// if nothing is to be expected.
class TwinPace {
 public:
  TwinPace(const Test& twin, bool is_promising);

  bool goes_on(std::uint32_t dispatches, const Histogram& latest);
  std::optional<std::uint32_t> dispatches_needed() const { return needed_; }

 private:
  const Test& twin_;
  std::vector<Variable> observed_;
  bool is_promising_;
  bool has_shown_ = false;
  std::uint64_t showings_ = 0;  // by the present shader
  std::optional<std::uint32_t> needed_;
};

}  // namespace litmus::harness
