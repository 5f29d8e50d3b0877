#pragma once

#include "harness/script/script.h"
#include "results/result.h"

namespace litmus::harness {

// The model cannot judge a shader's IR, so a mutant is compared with the standard pipeline. This
// gives the first pass after which their code for the script's first run differs, if there is one.
std::optional<results::Blame> first_departure(const script::Script& script,
                                              std::string_view mutant);

}  // namespace litmus::harness
