// Threads run until they branch on a value that is not known. A read then takes its value from a
// write that exists, or is put off for one that another thread may yet make. When every thread
// waits for a read that was put off, one branch is assumed and checked later; so load buffering is
// found without guessing values. Consistency is checked after every choice.
#include "litmus/search/search.h"
#include "litmus/search/pruning.h"

#include <fmt/core.h>

#include <algorithm>
#include <bitset>
#include <memory>

namespace litmus::model {
namespace {

class AnyRaceGoal final : public Goal {
 public:
  bool wants(const Candidate& partial) override {
    return !is_met && (!partial.threads.have_stopped() || first_race(partial.execution));
  }
  void found(const Candidate& finished) override {
    is_met = is_met || first_race(finished.execution);
  }

  bool is_met = false;
};

class Search {
 public:
  Search(const Program& program, Goal& goal, Enforce enforce)
      : program_(program), flow_(program), goal_(goal), enforce_(enforce) {}

  void run(Ending ending, std::size_t most_steps) {
    most_steps_ = most_steps;
    Candidate& start = frame(0).candidate;
    start.program = &program_;
    start.threads = Threads(program_, flow_, ending);
    explore(0);
  }

 private:
  // Frames are kept and assigned to, so the search allocates only when it first reaches a depth.
  struct Frame {
    Candidate candidate;
    Structure structure;  // used when events are added at this depth
  };

  Frame& frame(std::size_t depth) {
    if (depth == limits::search_depth) {
      throw LimitExceeded(fmt::format("an execution needs more than {} choices", depth));
    }
    if (depth == frames_.size()) frames_.push_back(std::make_unique<Frame>());
    return *frames_[depth];
  }

  void explore(std::size_t depth) {
    while (catch_up(*frames_[depth]) && goal_.wants(frames_[depth]->candidate) && choose(depth)) {
    }
  }

  template <typename Change>
  void explore_copy(std::size_t depth, Change change) {
    Candidate& copy = frame(depth + 1).candidate = frames_[depth]->candidate;
    change(copy);
    explore(depth + 1);
  }

  void charge(Candidate& c) {
    constexpr std::size_t overhead = 8;
    steps_ += overhead + c.threads.events().size() + c.terms.size() + c.threads.take_step_count() +
              goal_.take_step_count();
    if (steps_ > most_steps_) {
      throw LimitExceeded(fmt::format("the search takes more than {} steps", most_steps_));
    }
  }

  // Draws every consequence of the last choice. False if there is no such execution.
  bool catch_up(Frame& here) {
    Candidate& c = here.candidate;
    Execution& x = c.execution;
    const bool can_go_on = c.terms.settle() && c.threads.advance(c.terms);
    charge(c);
    if (!can_go_on) return false;

    const std::size_t size = c.threads.events().size();
    const bool has_grown = x.structure == nullptr || x.structure->size() != size;
    // The relations only grow, so what the goal turns down now it would turn down with them too.
    if (!has_grown && !goal_.wants(c)) return false;
    if (has_grown) {
      here.structure = Structure(program_, c.threads.events());
      x.structure = &here.structure;
      x.source.resize(size);
      x.order.grow(size);
      c.first_unoffered.resize(size);
      c.pair_count = 0;
      for (const EventId access : x.structure->accesses)
        c.pair_count += x.structure->same_location(access).size();
    }
    steps_ += c.pair_count / 2;
    if (has_grown || std::exchange(c.may_synchronize_anew, false))
      derive_relations(c, Progress::partial, has_grown);
    return is_acyclic(x) && postponed_reads_have_writers(c);
  }

  bool is_acyclic(Execution& x) const { return enforce_ == Enforce::nothing || complete_order(x); }

  void derive_relations(Candidate& c, Progress progress, bool has_grown) {
    Execution& x = c.execution;
    const Structure& s = *x.structure;
    Relation found = enforce_ == Enforce::all_but_synchronization
                         ? Relation(s.size())
                         : synchronizes_with(x, release_sequences(x, progress));
    if (!has_grown && found == x.synchronizes_with) return;
    x.synchronizes_with = std::move(found);
    derive_orders(x);
    steps_ += c.pair_count / 2 + s.size() * (1 + (s.releases | s.acquires).size() / 4);
  }

  static EventSet offered_to(const Candidate& c, EventId read) {
    const Structure& s = *c.execution.structure;
    return (s.same_location(read) & s.writes) - EventSet::below(c.first_unoffered[read]) - read;
  }

  // The reads that have turned down every write there is.
  static EventSet postponed_reads(const Candidate& c) {
    EventSet postponed;
    for (const EventId read : c.execution.structure->reads - c.execution.sourced) {
      if (c.first_unoffered[read] != 0 && offered_to(c, read).empty()) postponed.insert(read);
    }
    return postponed;
  }

  // Of the writes that a location's postponed reads wait for, one is first in the order. It comes
  // after all that its thread has done through its reference, so none of that is at or after a
  // postponed read.
  bool has_future_writer(const Candidate& c, EventId read, const EventSet& postponed) {
    const Structure& s = *c.execution.structure;
    const LocationId location = s.events[read].location;
    EventSet too_late = EventSet::only(read);
    if (enforce_ != Enforce::nothing) {
      too_late = postponed & s.at(location);
      too_late |= c.execution.order.image(too_late);
    }
    for (const Flow::Path& path : flow_.paths_to(location)) {
      std::bitset<limits::threads> is_too_late;
      for (const EventId id : too_late) {
        if (s.events[id].reference == path.reference) is_too_late.set(index(s.events[id].thread));
      }
      for (std::size_t i = 0; i < program_.agents.size(); ++i) {
        if (!is_too_late[i] && c.threads.may_yet_write(static_cast<ThreadId>(i), path)) return true;
      }
    }
    return false;
  }

  bool postponed_reads_have_writers(const Candidate& c) {
    const EventSet postponed = postponed_reads(c);
    for (const EventId read : postponed) {
      if (!has_future_writer(c, read, postponed)) return false;
    }
    return true;
  }

  // Makes one choice, exploring its other options on copies. False if this frame is done with.
  bool choose(std::size_t depth) {
    Candidate& c = frames_[depth]->candidate;
    if (const std::optional<Term> choice = c.threads.open_choice()) {
      return assume_either(depth, *choice);
    }
    const Structure& s = *c.execution.structure;
    const EventSet open = s.reads - c.execution.sourced - postponed_reads(c);
    c.threads.open_conditions(wanted_);
    if (const EventSet urgent = open & c.terms.reads_behind(wanted_); !urgent.empty()) {
      return choose_source(depth, urgent.first());
    }
    if (c.threads.resume_paused()) return true;
    if (!wanted_.empty()) return assume_either(depth, wanted_.front());
    if (c.threads.strand_at_barriers()) {
      goal_.note_deadlock();
      return true;
    }
    if (!open.empty()) {
      // Once the final state is settled, the goal may have no use for the other reads.
      c.observed_terms(wanted_);
      const EventSet observed = open & c.terms.reads_behind(wanted_);
      return choose_source(depth, (observed.empty() ? open : observed).first());
    }
    if (const std::optional<Term> read = c.terms.circular_read()) {
      guess_circular_value(depth, *read);
      return false;
    }
    if (const auto pair = unordered_pair(c.execution, writes_to_order(s))) {
      explore_copy(depth, [&](Candidate& copy) {
        add_order(copy.execution, pair->first, EventSet::only(pair->second));
      });
      return add_order(c.execution, pair->second, EventSet::only(pair->first));
    }
    finish(c);
    return false;
  }

  bool assume_either(std::size_t depth, Term condition) {
    explore_copy(depth, [&](Candidate& copy) { copy.terms.assume(condition, 1); });
    frames_[depth]->candidate.terms.assume(condition, 0);
    return true;
  }

  void read_from(Candidate& c, EventId read, EventId write) const {
    const Structure& s = *c.execution.structure;
    const Term initial{program_.memory[index(s.events[read].location)]};
    c.terms.bind(c.threads.values(read).read,
                 write == initial_value ? initial : c.threads.values(write).written);
    // A release sequence grows with the order too, which each later choice may add to.
    c.may_synchronize_anew =
        s.writes.intersects(s.reads) || (write != initial_value && !s.acquired_by[read].empty());
    c.execution.sourced.insert(read);
    c.execution.source[read] = write;
  }

  // Saves copying the candidate for a source that the order so far already rules out.
  bool is_ruled_out(const Execution& x, EventId read, EventId write) const {
    if (enforce_ == Enforce::nothing) return false;
    if (write != initial_value && x.order(read, write)) return true;
    const Structure& s = *x.structure;
    const EventSet later =
        write == initial_value ? s.same_location(read) & s.writes : x.overwritten_by(write);
    return x.order.image(later).contains(read);
  }

  bool choose_source(std::size_t depth, EventId read) {
    Candidate& c = frames_[depth]->candidate;
    std::optional<EventId> held_back;  // the last option needs no copy
    const auto try_source = [&](std::optional<EventId> write) {
      if (write && is_ruled_out(c.execution, read, *write)) return;
      if (held_back)
        explore_copy(depth, [&](Candidate& copy) { read_from(copy, read, *held_back); });
      held_back = write;
    };
    if (c.first_unoffered[read] == 0) try_source(initial_value);
    for (const EventId write : offered_to(c, read)) try_source(write);

    if (has_future_writer(c, read, EventSet::only(read))) {
      try_source(std::nullopt);
      c.first_unoffered[read] = c.execution.structure->size();
      return true;
    }
    if (held_back) read_from(c, read, *held_back);
    return held_back.has_value();
  }

  // The model has no rule against thin air. A dependency may also be only apparent, as in x ^ x.
  void guess_circular_value(std::size_t depth, Term read) {
    const Terms& terms = frames_[depth]->candidate.terms;
    std::vector<Value> guesses = program_.thin_air_values;
    for (const Value value : program_.thin_air_values) {
      guesses.push_back(terms.round_trip(read, value));
    }
    steps_ += guesses.size() * terms.size();
    const Value from_zero = terms.round_trip(read, 0);
    if (terms.round_trip(read, 1) == from_zero && terms.round_trip(read, -1) == from_zero) {
      guesses.push_back(from_zero);
    } else {
      goal_.note_thin_air();
    }
    std::sort(guesses.begin(), guesses.end());
    guesses.erase(std::unique(guesses.begin(), guesses.end()), guesses.end());
    for (const Value guess : guesses) {
      explore_copy(depth, [&](Candidate& copy) { copy.terms.assume(read, guess); });
    }
  }

  // Where all of a location's writes are mutually-ordered, an order with no cycle can always be
  // made total with any of its last writes last, and the rest of it matters to nothing, unless one
  // of OpenCL's release sequences hangs on it.
  EventSet writes_to_order(const Structure& s) const {
    if (enforce_ != Enforce::everything || !s.sequential.empty()) return s.writes;
    EventSet mixed;
    for (const EventId write : s.atomics & s.writes) {
      const EventSet writes = s.same_location(write) & s.writes;
      const bool may_continue_by_a_store = s.rules.model != MemoryModel::vulkan &&
                                           s.program_order[write].intersects(writes - s.reads);
      if (s.conflicts[write].intersects(s.writes) || may_continue_by_a_store) mixed |= writes;
    }
    return mixed;
  }

  void finish(Candidate& c) {
    Execution& x = c.execution;
    const Structure& s = *x.structure;
    // Release sequences follow modification order, to which the last choice may have added.
    if (s.writes.intersects(s.reads) || s.rules.model != MemoryModel::vulkan) {
      derive_relations(c, Progress::finished, false);
      if (!is_acyclic(x)) return;
    }
    if (enforce_ == Enforce::everything && !s.sequential.empty()) {
      const Relation order = transitive_closure(sequential_order(x));
      for (const EventId operation : s.sequential) {
        if (order(operation, operation)) return;
      }
    }
    if (enforce_ == Enforce::everything && s.rules.model == MemoryModel::opencl) {
      if (!s.barriers.empty() && !happens_before_cycles(x).domain().empty()) return;
      if (!reads_of_invisible_writes(x).empty() && !is_undefined()) return;
    }
    goal_.found(c);
  }

  // OpenCL lets a non-atomic read see only a write that happens-before it, so no race can bring
  // itself about. But a race under that rule, even in an execution that never ends, leaves the
  // whole program undefined, and its reads may then see any write.
  bool is_undefined() {
    if (is_undefined_) return *is_undefined_;
    AnyRaceGoal races;
    for (const Ending ending : {Ending::all_threads_end, Ending::some_thread_is_stuck}) {
      Search strict(program_, races, Enforce::everything);
      strict.is_undefined_ = false;
      strict.steps_ = steps_;
      strict.run(ending, most_steps_);
      steps_ = strict.steps_;
    }
    return *(is_undefined_ = races.is_met);
  }

  const Program& program_;
  const Flow flow_;
  Goal& goal_;
  const Enforce enforce_;
  std::vector<std::unique_ptr<Frame>> frames_;
  std::vector<Term> wanted_;
  std::optional<bool> is_undefined_;
  std::size_t steps_ = 0;
  std::size_t most_steps_ = 0;
};

}  // namespace

void search(const Program& program, Goal& goal, Ending ending, Enforce enforce,
            std::size_t most_steps) {
  Search(program, goal, enforce).run(ending, most_steps);
}

}  // namespace litmus::model
