// The environment variables that change what a Mesa driver compiles or offers.
#pragma once

#include <map>
#include <string>

#include "harness/target.h"

namespace litmus::harness {

// Those of this process that reach the target. None reaches the bundled compiler.
std::map<std::string, std::string> mesa_variables(const TargetOptions& target);

}  // namespace litmus::harness
