// Where Honeykrisp and its DRM shim are, and which libraries they might load with.
#pragma once

#include <string>
#include <vector>

#include "harness/process/worker.h"

namespace litmus::mesa {

struct Installation {
  std::string driver;
  process::Runtime runtime;  // preloads the shim
};

// Best first, and at least one: else it throws harness::Unavailable. `folder` is as for
// MesaCompiler.
std::vector<Installation> installations(const std::string& folder);

}  // namespace litmus::mesa
