// The final states and the races of a program.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "litmus/limits.h"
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
  bool is_partial = false;  // a fault was found, and the rest is about only some executions
  bool has_thin_air = false;
  bool condition_holds = true;
  std::optional<std::pair<Event, Event>> race;
  bool races_unfiltered = false;
  // The filter plays no part in these two.
  std::vector<Wait> hang;  // the threads that wait for ever in some execution
  std::optional<Operation> stray_access;
};

// By whichever search can answer. Throws LimitExceeded.
Outcomes find_outcomes(const Program& program, const Question& question);
Outcomes find_outcomes_axiomatically(const Program& program, const Question& question,
                                     std::size_t most_steps);
// Outcomes::hang, without the cost of the rest where the program is small.
bool may_hang(const Program& program);

// Shows `visit` an execution that never ends however fairly it is scheduled, if there is one: a
// thread spins on values that are final, or waits at a control barrier that another never reaches.
void find_hang(const Program& program, const std::function<void(const Candidate&)>& visit,
               std::size_t most_steps = limits::search_steps);

}  // namespace litmus::model
