// Which accesses under a branch a run has reached. One that never ran has not been checked.
#pragma once

#include <string>
#include <vector>

#include "litmus/model/analysis.h"
#include "litmus/variables.h"

namespace litmus::harness {

// A shader must stay as the test wrote it, so it cannot log its path. Instead the model is given a
// copy that sets a marker register at each guarded access, which says what outcomes go with each.
struct GuardedPaths {
  Test marked;
  std::vector<Variable> variables;    // those observed, and then the markers
  std::vector<std::string> accesses;  // one for each marker
  std::vector<State> allowed;         // of `variables`, sorted
};

// One search gives both. The analysis is of the observed variables alone.
std::pair<Analysis, GuardedPaths> analyse_paths(Test test, std::vector<Variable> observed,
                                                const ModelOptions& options);

struct UnprovenAccess {
  std::string text;
  bool may_have_run = false;  // the outcomes cannot tell, and a run of the marked copy can
};

// An access that some allowed execution performs, and that none of those `seen` must have. The
// states may be with or without the markers.
std::optional<UnprovenAccess> unproven_access(const GuardedPaths& paths, const Histogram& seen);

}  // namespace litmus::harness
