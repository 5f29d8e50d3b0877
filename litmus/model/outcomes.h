// The final states and the races of a program.
#pragma once

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "litmus/model/event.h"

namespace litmus::model {

struct Question {
  std::size_t listed = 0;               // a state is the values of this many probes, the first
  std::span<const Variable> variables;  // what the predicates call the probes
  const Predicate* filter = nullptr;
  const Condition* condition = nullptr;
};

struct Outcomes {
  std::vector<State> states;  // sorted, each once
  bool is_cut = false;
  bool has_thin_air = false;
  bool may_deadlock = false;  // a hint only: can_get_stuck decides
  bool condition_holds = true;
  std::optional<std::pair<Event, Event>> race;
};

Outcomes find_outcomes(const Program& program, const Question& question);

// Whether some thread can wait for ever under a fair scheduler.
bool can_get_stuck(const Program& program);

}  // namespace litmus::model
