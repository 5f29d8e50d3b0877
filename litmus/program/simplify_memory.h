#pragma once

#include "litmus/program/program.h"

namespace litmus::model {

// A word that only one thread's plain accesses reach becomes its register, as a shader's results
// do. The locations that are left, and that a step or a probe names, are then numbered afresh.
void simplify_memory(Program& program);

}  // namespace litmus::model
