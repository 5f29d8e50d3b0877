#pragma once

#include <span>

#include "harness/execute/interpreter/memory/machine.h"

namespace litmus::interpreter {

// A line for each access, barrier and loop: who, which instruction, and what it did.
Trace narrate(const Machine& machine, std::span<const TraceEntry> log);

}  // namespace litmus::interpreter
