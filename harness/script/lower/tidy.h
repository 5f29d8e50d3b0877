// Every invocation runs every step, so the copies and jumps that lowering leaves are worth
// removing.
#pragma once

#include "litmus/operational/workload.h"

namespace litmus::script::lowering {

// Keeps the order of the steps that stay, and turns no forward jump into a backward one.
// A load stays although nothing uses it, unless its result is among `needless_if_unused`.
void tidy(operational::Code& code, std::span<const operational::Register> needless_if_unused = {});

}  // namespace litmus::script::lowering
