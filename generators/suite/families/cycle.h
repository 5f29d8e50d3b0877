// What the families of critical cycles share. Choice::shape indexes critical_cycles().
#pragma once

#include <optional>

#include "generators/suite/test_builder.h"

namespace litmus::generators::suite {

// The payload is the first location, and the flag the second.
void build_cycle(const Choice& choice, TestBuilder& program);
std::optional<Choice> weaken_cycle(const Choice& choice);

bool cycle_sync_fits(const Choice& choice);
bool cycle_availability_fits(const Choice& choice);
bool cycle_form_fits(const Choice& choice);

}  // namespace litmus::generators::suite
