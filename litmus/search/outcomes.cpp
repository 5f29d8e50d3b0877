#include "litmus/search/outcomes.h"

#include <algorithm>
#include <set>

#include "litmus/search/by_running.h"
#include "litmus/search/final_states.h"
#include "litmus/search/search.h"

namespace litmus::model {
namespace {

// Follows an execution only while it might show a new state, the first witness for or against the
// condition, or the first race. So once the list is cut, the rest is decided without listing. A cut
// list still gains a state on each side of the condition that has one, or it would mislead.
class OutcomeGoal final : public Goal {
 public:
  explicit OutcomeGoal(const Question& question)
      : question_(question), finals_(question.variables), state_(question.listed) {}

  bool wants(const Candidate& partial) override {
    if (outcomes_.race && partial.threads.has_futile_iteration()) return false;
    if (question_.wants_unfiltered_race && !outcomes_.races_unfiltered &&
        (!partial.threads.have_stopped() || first_race(partial.execution))) {
      return true;
    }
    finals_.look_at(partial);
    if (!finals_.may_hold(question_.filter)) return false;
    if (!partial.threads.have_stopped()) return !outcomes_.race || may_show_something();
    return may_show_something() || (!outcomes_.race && first_race(partial.execution));
  }

  void found(const Candidate& finished) override {
    const auto race = outcomes_.race ? std::nullopt : first_race(finished.execution);
    outcomes_.races_unfiltered = outcomes_.races_unfiltered || race.has_value();
    const auto is_wanted = [&] {
      return finals_.may_hold(question_.filter) &&
             ((race && !outcomes_.race) || may_show_something());
    };
    finals_.for_each(finished, is_wanted, [&] {
      const std::vector<Event>& events = finished.execution.structure->events;
      if (race) outcomes_.race = {events[race->first], events[race->second]};
      const bool is_first_on_its_side = may_be_first_on_its_side();
      if (question_.condition != nullptr) {
        is_seen_[*finals_.decide(question_.condition->predicate) ? 1 : 0] = true;
      }
      if (!is_unlisted()) return;
      outcomes_.is_cut = is_list_full();
      if (!outcomes_.is_cut || is_first_on_its_side) states_.insert(state_);
    });
  }

  void note_deadlock() override { has_seen_deadlock = true; }
  void note_thin_air() override { outcomes_.has_thin_air = true; }
  std::size_t take_step_count() override { return finals_.take_step_count(); }

  Outcomes take() {
    outcomes_.states.reserve(states_.size());
    while (!states_.empty()) {
      outcomes_.states.push_back(std::move(states_.extract(states_.begin()).value()));
    }
    if (question_.condition != nullptr) {
      const bool needs_witness = question_.condition->quantifier == Quantifier::exists;
      outcomes_.condition_holds = is_seen_[witness_side() ? 1 : 0] == needs_witness;
    }
    return std::move(outcomes_);
  }

  bool has_seen_deadlock = false;

 private:
  bool may_show_something() {
    return (!outcomes_.is_cut && is_unlisted()) || may_be_first_on_its_side();
  }

  // Also true while a value is not known.
  bool is_unlisted() {
    for (std::size_t i = 0; i < state_.size(); ++i) {
      if (!finals_.values()[i]) return true;
      state_[i] = *finals_.values()[i];
    }
    return !states_.contains(state_) && !std::ranges::binary_search(question_.known, state_);
  }

  // A witness satisfies `exists` or refutes `~exists` or `forall`.
  bool witness_side() const { return question_.condition->quantifier != Quantifier::for_all; }

  bool may_be_first_on_its_side() {
    if (question_.condition == nullptr) return false;
    const auto may_be_first = [&](bool side) {
      return !is_seen_[side ? 1 : 0] && finals_.decide(question_.condition->predicate) != !side;
    };
    return may_be_first(witness_side()) || (is_list_full() && may_be_first(!witness_side()));
  }

  bool is_list_full() const {
    return (states_.size() + 1) * question_.listed > limits::listed_values;
  }

  const Question& question_;
  FinalStates finals_;
  State state_;
  std::set<State> states_;
  std::array<bool, 2> is_seen_{};  // a state that fails the predicate, and one that satisfies it
  Outcomes outcomes_;
};

class HangGoal final : public Goal {
 public:
  explicit HangGoal(const std::function<void(const Candidate&)>& visit) : visit_(visit) {}

  bool wants(const Candidate& partial) override {
    return !is_met_ && (!partial.threads.have_stopped() || partial.threads.some_are_stuck());
  }

  // Fairness lets a spin see every write in the end, so it goes on only if it reads final values.
  void found(const Candidate& finished) override {
    const Structure& s = *finished.execution.structure;
    for (const EventId read : finished.threads.spinning() & s.reads) {
      finished.final_values(s.events[read].location, values_);
      const Value seen = *finished.terms.value(finished.threads.values(read).read);
      if (std::find(values_.begin(), values_.end(), seen) == values_.end()) return;
    }
    is_met_ = true;
    visit_(finished);
  }

 private:
  const std::function<void(const Candidate&)>& visit_;
  bool is_met_ = false;
  std::vector<Value> values_;
};

class StrayGoal final : public Goal {
 public:
  bool wants(const Candidate& partial) override {
    return !access && (!partial.threads.have_stopped() || partial.threads.some_are_stuck());
  }

  void found(const Candidate& finished) override {
    for (const Wait& wait : finished.threads.waits()) {
      if (wait.kind == Wait::Kind::strays) access = wait.at;
    }
  }

  std::optional<Operation> access;
};

bool any_step(const Program& program, bool (*is_one)(const Step&)) {
  return std::ranges::any_of(
      program.agents, [&](const Agent& agent) { return std::ranges::any_of(agent.steps, is_one); });
}

// A small program is soonest answered by the axiomatic search, which can also answer any.
constexpr std::size_t steps_of_a_small_program = limits::search_steps / 25;

}  // namespace

Outcomes find_outcomes_axiomatically(const Program& program, const Question& question,
                                     std::size_t most_steps) {
  OutcomeGoal goal(question);
  search(program, goal, Ending::all_threads_end, Enforce::everything, most_steps);
  Outcomes outcomes = goal.take();
  // That search meets every deadlock, unless a filter or a race let it leave executions out.
  if (goal.has_seen_deadlock || std::ranges::any_of(program.agents, &Agent::may_loop) ||
      ((question.filter != nullptr || outcomes.race) && any_step(program, [](const Step& s) {
         return s.operation.opcode == Opcode::control_barrier;
       }))) {
    find_hang(
        program, [&](const Candidate& hung) { outcomes.hang = hung.threads.waits(); }, most_steps);
  }
  if (any_step(program,
               [](const Step& s) { return s.accesses_memory() && !s.has_fixed_address(); })) {
    StrayGoal strays;
    search(program, strays, Ending::some_thread_is_stuck, Enforce::everything, most_steps);
    outcomes.stray_access = strays.access;
  }
  return outcomes;
}

Outcomes find_outcomes(const Program& program, const Question& question) {
  std::optional<Outcomes> by_running;
  try {
    return find_outcomes_axiomatically(program, question, steps_of_a_small_program);
  } catch (const LimitExceeded&) {
    by_running = find_outcomes_by_running(program, question);
  }
  if (by_running && !by_running->is_partial && !may_have_thin_air(program)) return *by_running;
  try {
    return find_outcomes_axiomatically(program, question, limits::search_steps);
  } catch (const LimitExceeded&) {
    if (by_running && by_running->race)
      by_running = find_outcomes_by_running(program, question, AtARace::list_some_states);
    if (!by_running) throw;
    return *std::move(by_running);
  }
}

bool may_hang(const Program& program) try {
  bool hangs = false;
  find_hang(program, [&](const Candidate&) { hangs = true; }, steps_of_a_small_program);
  return hangs;
} catch (const LimitExceeded&) {
  const Outcomes outcomes = find_outcomes(program, {});
  if (outcomes.is_partial && outcomes.hang.empty()) throw;
  return !outcomes.hang.empty();
}

void find_hang(const Program& program, const std::function<void(const Candidate&)>& visit,
               std::size_t most_steps) {
  HangGoal goal(visit);
  search(program, goal, Ending::some_thread_is_stuck, Enforce::everything, most_steps);
}

}  // namespace litmus::model
