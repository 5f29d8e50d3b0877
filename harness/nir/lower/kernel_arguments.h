// A kernel's arguments, which NIR declares as `uniform` variables. Binding n is argument n, and
// Rusticl adds some of its own.
#pragma once

#include "harness/nir/lower/builder.h"

namespace litmus::nir {

// Its components, each of 64 bits.
std::vector<std::uint64_t> argument_value(const Builder& builder, const Variable& argument);

// Adds a table of them all, each at the offset in its declaration, and returns its address.
std::uint64_t add_argument_table(Builder& builder);

}  // namespace litmus::nir
