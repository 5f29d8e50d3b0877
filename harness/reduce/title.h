#pragma once

#include "harness/reduce/failure.h"

namespace litmus::harness {

// Whether the fault lies with the --through command, and not with what came after it.
bool blames_tool(const Failure& failure);

// One line for a bug tracker: whose fault it is, and what goes wrong.
std::string title_of(const Failure& failure, const results::Environment& environment);

}  // namespace litmus::harness
