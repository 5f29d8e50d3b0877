// A depth-first search of a program's executions.
#pragma once

#include <cstddef>
#include <cstdint>

#include "litmus/limits.h"
#include "litmus/search/candidate.h"

namespace litmus::model {

// What a search is for.
class Goal {
 public:
  virtual ~Goal() = default;

  // Whether any way of finishing this execution could be of interest.
  virtual bool wants(const Candidate& partial) = 0;

  // Modification order may still be open where it changes nothing but final values.
  virtual void found(const Candidate& finished) = 0;

  // Some execution has a value that depends on itself, of which only a few are tried.
  virtual void note_thin_air() {}

  // A thread waits at a control barrier for good, in an execution that is consistent so far.
  virtual void note_deadlock() {}

  // The work done since this was last asked, which counts against limits::search_steps.
  virtual std::size_t take_step_count() { return 0; }
};

// Short of `everything`, the search also finds executions that the model forbids, and then chooses
// all of modification order.
enum class Enforce : std::uint8_t { everything, all_but_synchronization, nothing };

// Shows the goal each execution once, apart from futile iterations. Throws LimitExceeded.
void search(const Program& program, Goal& goal, Ending ending = Ending::all_threads_end,
            Enforce enforce = Enforce::everything, std::size_t most_steps = limits::search_steps);

}  // namespace litmus::model
