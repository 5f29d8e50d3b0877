// What a pass on a device rests on, in a result and in words.
#pragma once

#include <string>

#include "results/result.h"

namespace litmus::results {

// Whether a device ran the tests, so that each pass has a worth.
bool is_sampled(const Environment& environment);

Worth worth_of(const std::optional<Twin>& twin);

// A line for each kind that there is, to go under the count of passes.
std::string passes_by_worth(const Summary& summary);

}  // namespace litmus::results
