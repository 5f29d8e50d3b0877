// A kernel after each of Mesa's passes, for blame.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "harness/compile/compiler.h"
#include "harness/process/worker.h"

namespace litmus::rusticl {

// With the variables that make Mesa print them.
process::Runtime printing_passes(process::Runtime runtime);

// As NirText::stages, from what it printed: empty unless it was built with assertions.
std::vector<harness::AfterPass<std::string>> stages_in(std::string_view log);

}  // namespace litmus::rusticl
