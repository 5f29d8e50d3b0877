// The specification's relations, worked out from a part of an execution and no further than is
// needed. A cycle in a part rules out every whole.
#pragma once

#include "litmus/model/execution.h"

namespace litmus::model {

// Two mutually-ordered writes of these that modification order does not yet relate.
std::optional<std::pair<EventId, EventId>> unordered_pair(const Execution& x,
                                                          const EventSet& writes);

// Adds `from` before each of `to` in Execution::order. False if that closes a cycle.
bool add_order(Execution& x, EventId from, const EventSet& to);

// Adds all of must_be_acyclic, and the modification order that it forces. False if there is a
// cycle.
bool complete_order(Execution& x);

enum class Progress : std::uint8_t { partial, finished };

// From each atomic write to the members of its release sequence that are certain so far.
Relation release_sequences(const Execution& x, Progress progress);

// Sets happens-before and location order from synchronizes-with.
void derive_orders(Execution& x);

}  // namespace litmus::model
