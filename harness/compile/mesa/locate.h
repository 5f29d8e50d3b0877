// Where one of Mesa's drivers and its DRM shim are, and which libraries they might load with.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "harness/nir/drivers/driver.h"
#include "harness/process/worker.h"

namespace litmus::mesa {

struct Installation {
  std::string driver;
  process::Runtime runtime;  // preloads the shim
};

// Best first, and at least one: else it throws harness::Unavailable. `folder` is a Meson build tree
// or an install prefix. If it is empty, the installed driver comes first, and then the unpacked
// one.
std::vector<Installation> installations(const std::string& folder,
                                        const nir::Driver& driver = nir::honeykrisp);

// The first that `load` takes without a std::runtime_error. Throws harness::Unavailable.
Installation first_to_load(std::vector<Installation> candidates,
                           const std::function<void(const Installation&)>& load);

}  // namespace litmus::mesa
