// What most families share: the values of the common axes, and the rules that keep a choice
// race-free, runnable in one dispatch and unlike every other.
#pragma once

#include <vector>

#include "generators/suite/axis.h"
#include "generators/suite/forms.h"

namespace litmus::generators::suite {

// The narrowest scope that holds all the threads.
Scope narrowest_scope(Place place);

template <std::size_t (*Threads)(const Choice&)>
bool place_fits(const Choice& choice) {
  return Threads(choice) > 2 || !is_one_of(choice.place, Place::first_apart, Place::last_apart);
}

bool memory_fits_place(MemoryKind memory, Place place);
bool type_fits_memory(ValueType type, MemoryKind memory);
bool scope_fits_place(const Choice& choice);
bool sync_fits_place(const Choice& choice);
bool payload_fits_place(const Choice& choice);
bool flag_fits_place(const Choice& choice);
// The mask names the payload's class, and the flag's where a fence or barrier must order it.
bool mask_fits_flag(const Choice& choice);
// For a family without a flag.
bool mask_fits_payload(const Choice& choice);
bool mask_is_payload_alone(const Choice& choice);

// Without ordering, with an atomic payload and the narrowest scope, in the plainest form that has
// the same condition.
Choice relaxed_twin(const Choice& choice);

// Threads of one subgroup need a shader for each order of them, so fewer such tests are sampled.
double share_for_place(Place place, std::size_t threads);

std::vector<MemoryKind> all_memories();

// Each with all its values and its usual rule.
Axis any_scope();
// Those in which a flag is stored and loaded, after the relaxed twin.
Axis any_release_and_acquire();
Axis any_payload();
Axis any_flag();
Axis any_mask(Rule fits = mask_fits_flag);
// For accesses that need no ordering between threads.
Axis any_sharing();
// Those that pass a write from thread to thread under Vulkan, and then `more`.
Axis any_availability(const std::vector<Availability>& more = {}, Rule fits = nullptr);

}  // namespace litmus::generators::suite
