// Questions about the jumps within one thread's instructions.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "litmus/test.h"

namespace litmus::generators {

using Code = std::span<const Instruction>;

Comparison negated(Comparison comparison);

std::size_t position_of(Code code, LabelId label);
bool jumps_back(Code code, std::size_t at);
bool has_loop(Code code);

// Cuts the code wherever no jump crosses. Every execution that ends passes through each piece once.
std::vector<Code> split_into_pieces(Code code);

}  // namespace litmus::generators
