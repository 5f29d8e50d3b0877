#pragma once

#include <cstdint>
#include <vector>

#include "litmus/test.h"
#include "results/result.h"

namespace litmus::results {

// What can be read off any test, to group failures by and to place it on the heat map: its
// narrowest "scope", the "semantics" that order it, and the "storage" that it touches.
std::vector<Trait> traits_of(const Test& test);

std::uint32_t instruction_count(const Test& test);

}  // namespace litmus::results
