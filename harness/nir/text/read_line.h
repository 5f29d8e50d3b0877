// The lines of NIR that can be read one at a time.
#pragma once

#include "harness/nir/text/cursor.h"

namespace litmus::nir {

// Any instruction but a jump. A phi's blocks are numbered as in the text.
Instruction read_instruction(Cursor& cursor);
// `%3`, `%3 (0x1)` or `%3.xy`.
Source read_source(Cursor& cursor);
// What follows `decl_var `.
Variable read_variable(Cursor& cursor);

}  // namespace litmus::nir
