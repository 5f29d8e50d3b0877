// Runs a program's threads as far as the values known so far allow, and collects their events.
//
// Loops need no bound. An iteration is futile if it ends in the state in which it began and leaves
// memory as it was; so is a run of them. Cutting one out of a consistent execution leaves a
// consistent execution with the same final state and no more ordering. So futile iterations add no
// outcome, and a race needs at most the two that hold its accesses. Any other loop runs until it
// ends or passes a limit.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "litmus/model/structure.h"
#include "litmus/search/flow.h"
#include "litmus/search/terms.h"

namespace litmus::model {

enum class Ending : std::uint8_t {
  all_threads_end,
  some_thread_is_stuck,  // in a futile iteration, at a control barrier or at a stray access
};

// A thread that never ends.
struct Wait {
  enum class Kind : std::uint8_t { at_barrier, spins, strays };

  Kind kind = Kind::at_barrier;
  ThreadId thread{};
  std::optional<Operation> at;  // none for a loop without any
};

// What an event reads and writes.
struct Values {
  Term read;
  Term written;
};

class Threads {
 public:
  Threads() = default;
  Threads(const Program& program, const Flow& flow, Ending ending);

  // Runs every thread that can run. False if the execution has become of no use.
  bool advance(Terms& terms);

  // A thread pauses each time round a loop, so that assumptions are checked before it goes on.
  bool resume_paused();

  // What must be assumed: whether a compare-exchange succeeds, which decides what event it is, or
  // which way a free branch goes.
  std::optional<Term> open_choice() const;

  // The unknown conditions at which threads wait, that of the thread furthest behind first.
  void open_conditions(std::vector<Term>& conditions) const;

  // For when nothing else can move. False if no thread is at a barrier.
  bool strand_at_barriers();

  bool have_stopped() const;
  bool some_are_stuck() const;
  std::vector<Wait> waits() const;
  bool may_yet_write(ThreadId thread, const Flow::Path& path) const;
  std::optional<Term> final_value(const ThreadRegister& held) const;

  const std::vector<Event>& events() const { return events_; }
  const Values& values(EventId event) const { return values_[event]; }

  const EventSet& spinning() const { return spinning_; }  // the last iterations of stuck threads
  bool has_futile_iteration() const { return futile_iterations_ > 0; }

  // The number of steps run since this was last asked.
  std::size_t take_step_count();

 private:
  enum class Status : std::uint8_t {
    running,
    paused,
    undecided,
    choosing,
    at_barrier,
    ended,
    stuck,
    abandoned,
  };

  struct Runner {
    ThreadId thread{};
    Status status = Status::running;
    StepId step = 0;
    std::uint32_t first_register = 0;
    std::uint32_t laps = 0;               // of loops, which need not add events
    std::uint32_t last_futile_start = 0;  // a Visit::time
    std::uint32_t last_free_jump = 0;     // the latest Visit::time when it chose to branch
    Wait::Kind stuck_as = Wait::Kind::at_barrier;
    std::uint32_t element =
        0;  // of the access that it is at: the one that it is, or the next to try
    bool is_located = false;
    std::optional<Term> condition;
    Term exchanged;  // what an undecided compare-exchange reads
    EventSet events;
  };

  // An arrival at a loop's head.
  struct Visit {
    std::uint32_t time = 0;  // 0 if there was none
    EventId first_event = 0;
    std::uint32_t first_saved = 0;  // where in `registers_` the carried values are kept
  };

  const Step& step_of(const Runner& runner) const;
  Term& register_of(const Runner& runner, RegisterId id);
  Terms::Operands operands_of(const Runner& runner, const Step& step);

  void run_step(Runner& runner, Terms& terms);
  bool locate(Runner& runner, Terms& terms);
  void add_event(Runner& runner, Term written = {});
  void add_read(Runner& runner, Term read, Term written, Terms& terms);
  void perform(Runner& runner, Terms& terms);
  void branch(Runner& runner, Terms& terms);
  void compare_exchange(Runner& runner, Terms& terms);
  void reach_barrier(Runner& runner);

  void reach_label(Runner& runner, Terms& terms);
  Term futility(const Runner& runner, std::size_t loop, Terms& terms);
  bool may_race_since(const Visit& visit, const Runner& runner) const;
  bool is_back_at(const Visit& visit, const Runner& runner, std::size_t loop, const Terms& terms);
  Status after_useful_iteration(Runner& runner, std::size_t loop, const Terms& terms);
  Status after_futile_iteration(Runner& runner, Visit start);

  // The runner's condition once it is known. Until then the runner has the status `waiting`.
  static std::optional<bool> take_condition(Runner& runner, const Terms& terms, Status waiting);

  const Program* program_ = nullptr;
  const Flow* flow_ = nullptr;
  Ending ending_ = Ending::all_threads_end;

  std::vector<Runner> runners_;
  std::vector<Term> registers_;
  std::vector<Visit> visits_;  // the last, for each of the flow's loops
  std::vector<std::pair<std::size_t, Visit>> earlier_visits_;  // each with its loop
  std::vector<Event> events_;
  std::vector<Values> values_;
  EventSet spinning_;
  std::uint32_t time_ = 0;
  std::uint32_t futile_iterations_ = 0;
  bool futile_iteration_wrote_ = false;
  std::size_t step_count_ = 0;
};

}  // namespace litmus::model
