#pragma once

#include "harness/cli/commands.h"

namespace litmus::cli {

// What `compile --emit amber` writes. Throws with the cause if Amber cannot run the case.
std::string amber_script(const harness::Case& given, const CompileOptions& options);

}  // namespace litmus::cli
