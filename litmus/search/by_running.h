// The operational search, for programs that are too large for the axiomatic one.
#pragma once

#include "litmus/search/outcomes.h"

namespace litmus::model {

enum class AtARace : std::uint8_t { stop, list_some_states };

// Nothing if it cannot decide, or passes a limit. With a race, a stray access or a barrier that
// not all reach, the answer is partial.
std::optional<Outcomes> find_outcomes_by_running(const Program& program, const Question& question,
                                                 AtARace at_a_race = AtARace::stop);

// Whether two threads each read and then write elsewhere, with no order between. That is needed for
// a value to justify itself, which the operational search does not look for.
bool may_have_thin_air(const Program& program);

}  // namespace litmus::model
