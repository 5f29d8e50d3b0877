// Puts the blocks of a function that has `goto`s in the order that structured code would have.
#pragma once

#include "harness/nir/text/shader.h"

namespace litmus::nir {

// Mesa prints them in reverse post-order, where what follows a loop may come before its last block.
// Afterwards each loop is one run of blocks. Throws Unknown.
void gather_loops(Function& function);

}  // namespace litmus::nir
