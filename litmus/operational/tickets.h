// Invocations that each take a ticket from one counter and then end, as in `out[atomicAdd(n, 1)] =
// v`. What each does depends only on which it is and on its ticket. So if no two of them can meet
// at a word, the n rotations of one order show all that the n! orders do.
#pragma once

#include "litmus/operational/machine.h"

namespace litmus::operational {

// The states in which the invocations have all ended. Nothing if they are not of that kind. They
// must choose, and be all that can write where they do.
std::optional<std::vector<Snapshot>> rotate_tickets(const Snapshot& state,
                                                    std::span<const InvocationId> takers,
                                                    Machine& machine, const Lessons& lessons,
                                                    Budget& budget);

}  // namespace litmus::operational
