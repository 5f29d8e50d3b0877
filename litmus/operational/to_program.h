#pragma once

#include <optional>
#include <span>

#include "litmus/operational/explore.h"
#include "litmus/operational/scalar_table.h"

namespace litmus::operational {

// A workload of one small dispatch, as a program for the axiomatic search, with one probe for each
// watch. Its values are those of `table`, and it points into the workload. An access that strays in
// the program may be one that the conversion could not place.
//
// Nothing if some invocation can come to what a program cannot hold: an access that is not of whole
// words, an atomic of two words, an array of registers, a subgroup operation with another lane, or
// a barrier that not all of its group have. Throws LimitExceeded or ScalarTable::Inexact.
std::optional<model::Program> to_program(const Workload& workload, std::span<const Watch> watched,
                                         ScalarTable& table);

}  // namespace litmus::operational
