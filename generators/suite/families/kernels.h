#pragma once

#include "generators/suite/family.h"

namespace litmus::generators::suite {

// The family as OpenCL kernels: "cl_" goes before each shape, and each axis keeps the values that a
// kernel has. A flag is in its payload's address space, since OpenCL orders the two spaces apart.
Family in_kernels(Family family, std::string_view name, std::string_view smoke);

}  // namespace litmus::generators::suite
