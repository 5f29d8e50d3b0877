// The final states and the races of a program.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "litmus/search/candidate.h"

namespace litmus::model {

struct Question {
  std::size_t listed = 0;               // a state is the values of this many probes, the first
  std::span<const Variable> variables;  // what the predicates call the probes
  const Predicate* filter = nullptr;
  const Condition* condition = nullptr;
  bool wants_unfiltered_race = false;
  std::span<const State> known;  // sorted; these states are neither sought nor listed
};

struct Outcomes {
  std::vector<State> states;  // sorted, each once
  bool is_cut = false;
  bool has_thin_air = false;
  bool condition_holds = true;
  std::optional<std::pair<Event, Event>> race;
  bool races_unfiltered = false;
  // The filter plays no part in these two.
  std::vector<Wait> hang;  // the threads that wait for ever in some execution
  std::optional<Operation> stray_access;
};

Outcomes find_outcomes(const Program& program, const Question& question);

// Shows `visit` an execution that never ends however fairly it is scheduled, if there is one: a
// thread spins on values that are final, or waits at a control barrier that another never reaches.
void find_hang(const Program& program, const std::function<void(const Candidate&)>& visit);

}  // namespace litmus::model
