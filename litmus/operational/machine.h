// A workload as a transition system. Invocations run on at once through everything whose order
// cannot matter, and stop only at accesses to contended locations, where the search chooses.
#pragma once

#include <deque>

#include "litmus/operational/endings.h"
#include "litmus/operational/liveness.h"
#include "litmus/operational/snapshot.h"

namespace litmus::operational {

struct Choice {
  enum class Kind : std::uint8_t {
    access,
    trial,       // of an overwritten value, only to see that it is futile
    promise,     // puts a write that is still to be made into the history, for this read
    fulfilment,  // the access is the write that was promised after the position
  };

  InvocationId invocation = 0;
  // In the location's history: the write that is read, or that the new one comes straight after.
  std::uint32_t position = 0;
  Kind kind = Kind::access;
  bool is_last_write = false;
  std::uint32_t promise = 0;  // among the location's
};

// What is worked out once for each dispatch.
struct Prepared {
  Prepared(const Workload& workload, const Dispatch& its_dispatch, Budget& budget);

  const model::Operation& operation(StepId step, bool writes) const {
    return operations[2 * step + (writes ? 1 : 0)];
  }
  // A compare-exchange might have failed, had it read another write.
  const model::Operation& weakest_operation(StepId step) const {
    return operation(
        step, steps[step].kind == Step::Kind::store || steps[step].kind == Step::Kind::update);
  }
  Accesses accesses_of(const Clocks::Run& recorded) const {
    const auto [step, window, writes] = Record::of(recorded.key);
    return {&operation(step, writes), window, recorded.who, recorded.time};
  }

  const Dispatch& dispatch;
  const std::vector<Step>& steps;
  Liveness liveness;
  Synchronization synchronization;
  std::vector<model::Operation> operations;  // a compare-exchange has two
  std::vector<Scalar> registers;             // of the invocation that is running
  std::vector<bool> is_aliased;              // by window
  Level narrowest_grouping{};                // that the code can tell its invocations apart by
  bool has_gatherings = false;
  bool has_collectives = false;
};

// What a search has found, over all its passes.
struct Notes {
  Outcomes outcomes;
  std::optional<Undecided> doubt;
  std::map<std::pair<std::uint32_t, StepId>, Access> unwritten_reads;
};

// A poll is a read-modify-write that cannot change the value, such as `atomicOr(flag, 0)`. As a
// load it orders less and may read more, so there are all the same behaviours and perhaps others.
enum class Polls : std::uint8_t { as_written, as_loads };

// An access that a transition made, other than the chosen one.
struct Touch {
  InvocationId invocation = 0;
  std::uint64_t location = 0;
  bool writes = false;
  bool is_incidental = false;  // a plain read of a buffer, or the only access to a word of one
};

class Machine {
 public:
  // Thrown once the search has all the answer that it can have.
  struct Finished {};

  Machine(const Workload& workload, const Question& question, Lessons& lessons, Budget& budget,
          Polls polls);

  Snapshot start();
  // For a state with no workgroup left. It says whether there was another dispatch.
  bool end_dispatch(Snapshot& state);

  // For an invocation that chooses.
  void add_choices(const Snapshot& state, InvocationId id, std::vector<Choice>& choices);
  // False if it only takes a loop round to where it was, and so leads to nothing new.
  bool take(Snapshot& state, const Choice& choice);
  // For a state from which no choice leads on. Notes a hang if fair scheduling cannot either.
  void look_for_hang(Snapshot state);

  // The location at which an invocation chooses, and the invocations that may write there.
  std::uint64_t location_of(const Snapshot& state, const Invocation& chooser) const;
  Traits& traits_of(const Snapshot& state, const Invocation& chooser) const;
  bool may_yet_write(const Snapshot& state, const Traits::Writer& writer, std::uint64_t location,
                     const Workgroup& readers) const;

  const Prepared& prepared(const Snapshot& state) const { return prepared_[state.dispatch]; }
  bool carries_messages(const Snapshot& state, std::uint64_t location) const;
  void trace_into(std::vector<Touch>* touches) { touches_ = touches; }
  bool has_made_a_poll_a_load() const { return has_made_a_poll_a_load_; }
  Notes& notes() { return notes_; }
  Endings& endings() { return endings_; }

 private:
  // The invocation that is running, in parts of the state that are its own to change.
  struct Actor {
    Snapshot& state;
    Workgroup& workgroup;
    Invocation& self;
    InvocationId id = 0;
    Prepared& code;

    const Step& step() const { return code.steps[self.step]; }
    Site site() const { return {state.dispatch, id, self.step}; }
  };
  // Where an access goes.
  struct Place {
    ObjectId object{};
    std::uint32_t window = 0;
    Contents::Extent extent;
    bool is_inside = true;
    bool exists = true;  // a stray access may still have somewhere to go

    std::uint64_t location() const { return location_at(object, extent.offset); }
  };
  // One access while it is being made.
  struct Visit {
    Actor& actor;
    Place place;
    Store& store;
    Traits* traits = nullptr;
    Accesses access;

    std::uint32_t first_cell() const { return place.extent.offset / store.granule(); }
    bool is_contended() const { return traits != nullptr && traits->is_contended; }
  };
  enum class Turn : std::uint8_t { goes_on, waits, is_futile };

  // machine.cpp
  void begin_dispatch(Snapshot& state);
  Workgroup& edit_workgroup(Snapshot& state, std::size_t position);
  Actor actor_in(Snapshot& state, Workgroup& workgroup, std::uint32_t local);
  bool settle(Snapshot& state, std::size_t position);
  void account(Snapshot& state, Workgroup* owner, std::int64_t bytes);
  Turn end_lap(std::vector<Lap>& laps, StepId step, std::uint64_t digest, const Snapshot& state,
               bool holds_the_chooser) const;

  // run.cpp
  bool run(Snapshot& state, Workgroup& workgroup, std::uint32_t local);
  Turn stop_at_step(Actor& actor);
  Turn end_own_lap(Actor& actor);
  void suspend(Actor& actor, Invocation::Status status);
  bool is_plainly_futile(const Snapshot& state, const Invocation& chooser, const Scalar& read);

  // gatherings.cpp
  Turn gather_subgroups(Snapshot& state, Workgroup& workgroup);
  Turn gather_workgroup(Snapshot& state, Workgroup& workgroup);
  Turn meet(Snapshot& state, Workgroup& workgroup, std::span<const std::uint32_t> locals,
            std::optional<std::uint32_t> subgroup);

  // accesses.cpp
  Place locate(const Snapshot& state, const Step& step, std::uint64_t address) const;
  bool access(Actor& actor, const Choice* choice);
  void perform(Visit& visit, const Choice* choice);
  Cell& edit_cell(Visit& visit, std::uint32_t cell);
  void set_value(Visit& visit, const Scalar& value);

  // records.cpp
  void record(Visit& visit);
  static LocationOrder order_at(const Visit& visit, const Cell& cell);
  void look_for_contention(Visit& visit, const Cell& cell, bool is_tally);
  void look_for_races(Visit& visit, const Cell& cell);
  void note_relays(Visit& visit, const Cell& cell);

  // histories.cpp
  const Store& store_of(const Snapshot& state, const Workgroup& workgroup, ObjectId object) const;
  bool must_fail(const Snapshot& state, const Workgroup& workgroup, const Invocation& invocation,
                 std::uint64_t location) const;
  bool is_made_a_load(const Step& step, const Invocation& self) const;
  bool would_write(const Step& step, const Invocation& self, const Scalar& read) const;
  bool would_change(const Step& step, const Invocation& self, const Scalar& read) const;
  bool must_choose(Visit& visit);
  std::uint32_t oldest_allowed(const History& history, const LocationOrder& order,
                               std::uint64_t location) const;
  History& edit_history(Visit& visit);
  void read_from(Visit& visit, const History& history, std::uint32_t position, bool writes);
  void write_after(Visit& visit, std::uint32_t position, const Scalar& value, bool is_tally);

  // causes.cpp
  void inherit_causes(Visit& visit, const Write& source);
  Clocks pass_on_causes(Visit& visit);
  void share_causes(std::span<Invocation* const> members);
  bool tracks_causes(const Snapshot& state) const;
  void check_causes(Visit& visit, const History& history);

  // promises.cpp
  void learn_promise(Visit& visit, InvocationId reader);
  std::optional<Scalar> promised_value(const Prepared& code, const Traits::Promise& promise,
                                       const Write& before) const;
  void add_promise_choices(const Prepared& code, InvocationId id, const Invocation& self,
                           const Traits& traits, const History& history,
                           std::array<std::uint32_t, 2> oldest, std::vector<Choice>& choices) const;
  void promise(Visit& visit, const Choice& choice);
  void fulfil(Visit& visit, std::uint32_t position);
  void end_speculation(Snapshot& state, const Site& site);

  // faults.cpp
  template <typename Fault>
  void note(std::optional<Fault>& first, const Fault& fault) {
    if (first || notes_.outcomes.race || !is_certain()) return;
    first = fault;
    budget_.wind_down();
  }
  bool is_certain();
  void report_race(Visit& visit, const LocationOrder& order, const Accesses& earlier,
                   const Cell& cell);
  void note_doubt(Undecided::Cause cause, const Site& site);
  void heed(const Doubt& doubt, const Site& site);
  void require_exact(const Actor& actor, const Scalar& value);
  void note_unwritten_use(const Site& use, const Scalar& value);

  const Workload& workload_;
  const Question& question_;
  Lessons& lessons_;
  Budget& budget_;
  Polls polls_;
  bool has_made_a_poll_a_load_ = false;
  std::vector<Touch>* touches_ = nullptr;
  std::deque<Prepared> prepared_;
  Notes notes_;
  Endings endings_;

  // About the transition that is being made.
  std::optional<InvocationId> chooser_;  // none if a futile lap must spin, and not be dropped
  bool is_trial_ = false;
  bool is_speculative_ = false;  // a promise is outstanding
  bool has_speculative_fault_ = false;
};

}  // namespace litmus::operational
