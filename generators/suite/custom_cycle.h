// The test of one cycle that a user writes out.
#pragma once

#include <string>

#include "generators/suite/edges.h"
#include "litmus/test.h"

namespace litmus::generators {

// Each but the edges is a word of the suites' axis of that name, or empty for its default.
struct CycleRequest {
  std::string edges;
  std::string place;
  std::string scope;
  std::string sync;
  std::string memory;  // for both of the next two
  std::string payload;
  std::string flag;
  std::string mask;
  std::string availability;

  bool operator==(const CycleRequest&) const = default;
};

// Its condition is that the cycle happens, which the model may allow. Throws BadCycle.
Test test_of_cycle(const CycleRequest& request);

}  // namespace litmus::generators
