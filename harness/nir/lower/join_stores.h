// The search cannot follow a 64-bit atomic whose halves are also written one by one. A pass makes
// such code when it gathers the stores that give memory its first values into one vector of words.
#pragma once

#include "litmus/operational/workload.h"

namespace litmus::nir {

// Makes one store of two constant words of one instruction, where a 64-bit atomic has that address.
void join_stores(operational::Code& code);

}  // namespace litmus::nir
