// A pass says nothing of code that no execution came to.
#pragma once

#include "harness/script/lower/lower_script.h"
#include "litmus/operational/explore.h"

namespace litmus::script {

// The lines of the accesses and barriers that no run reached, or nothing if there are none.
std::string describe_unreached(const Lowered& lowered, const operational::Outcomes& outcomes,
                               std::size_t most_lines);

}  // namespace litmus::script
