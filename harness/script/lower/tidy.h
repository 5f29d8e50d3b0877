// Every invocation runs every step, so the copies and jumps that lowering leaves are worth
// removing.
#pragma once

#include "litmus/operational/workload.h"

namespace litmus::script::lowering {

// Keeps the order of the steps that stay, and turns no forward jump into a backward one.
void tidy(operational::Code& code);

}  // namespace litmus::script::lowering
