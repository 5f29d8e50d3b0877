// Where the Rusticl is that was built or installed with a Honeykrisp. No other stands in.
#pragma once

#include <string>
#include <vector>

#include "harness/compile/mesa/locate.h"

namespace litmus::rusticl {

// The ways to load it over that Honeykrisp's shim, best first; none if there is no such Rusticl.
// `folder` is the one in which mesa::installations() found `honeykrisp`.
std::vector<mesa::Installation> installations(const std::string& folder,
                                              const std::string& honeykrisp);

// What a skipped kernel says: `problem`, and how to get a Rusticl that will do.
std::string with_remedy(const std::string& problem, const std::string& honeykrisp);

}  // namespace litmus::rusticl
