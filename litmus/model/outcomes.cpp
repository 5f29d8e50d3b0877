#include "litmus/model/outcomes.h"

#include <algorithm>
#include <set>

#include "litmus/model/final_states.h"
#include "litmus/model/search.h"

namespace litmus::model {
namespace {

// Follows an execution only while it might show a new state, the first witness for or against the
// condition, or the first race. So once the list is cut, the rest is decided without listing.
class OutcomeGoal final : public Goal {
 public:
  explicit OutcomeGoal(const Question& question)
      : question_(question), finals_(question.variables), state_(question.listed) {}

  bool wants(const Candidate& partial) override {
    if (outcomes_.race && partial.threads.has_futile_iteration()) return false;
    finals_.look_at(partial);
    if (!finals_.may_hold(question_.filter)) return false;
    if (!partial.threads.have_stopped()) return !outcomes_.race || may_show_something();
    return may_show_something() || (!outcomes_.race && partial.execution.first_race());
  }

  void found(const Candidate& finished) override {
    const auto race = outcomes_.race ? std::nullopt : finished.execution.first_race();
    const auto is_wanted = [&] {
      return finals_.may_hold(question_.filter) &&
             ((race && !outcomes_.race) || may_show_something());
    };
    finals_.for_each(finished, is_wanted, [&] {
      const std::vector<Event>& events = finished.execution.structure->events;
      if (race) outcomes_.race = {events[race->first], events[race->second]};
      has_witness_ = has_witness_ || may_be_witness();
      if (!may_be_new()) return;
      outcomes_.is_cut = (states_.size() + 1) * question_.listed > limits::listed_values;
      if (!outcomes_.is_cut) states_.insert(state_);
    });
  }

  void note_deadlock() override { outcomes_.may_deadlock = true; }
  void note_thin_air() override { outcomes_.has_thin_air = true; }
  std::size_t take_step_count() override { return finals_.take_step_count(); }

  Outcomes take() {
    outcomes_.states.reserve(states_.size());
    while (!states_.empty()) {
      outcomes_.states.push_back(std::move(states_.extract(states_.begin()).value()));
    }
    if (question_.condition != nullptr) {
      const bool needs_witness = question_.condition->quantifier == Quantifier::exists;
      outcomes_.condition_holds = has_witness_ == needs_witness;
    }
    return std::move(outcomes_);
  }

 private:
  bool may_show_something() { return may_be_new() || (!has_witness_ && may_be_witness()); }

  bool may_be_new() {
    if (outcomes_.is_cut) return false;
    for (std::size_t i = 0; i < state_.size(); ++i) {
      if (!finals_.values()[i]) return true;
      state_[i] = *finals_.values()[i];
    }
    return !states_.contains(state_);
  }

  // A witness satisfies `exists` or refutes `~exists` or `forall`.
  bool may_be_witness() {
    if (question_.condition == nullptr) return false;
    const bool is_harmless = question_.condition->quantifier == Quantifier::for_all;
    return finals_.decide(question_.condition->predicate) != is_harmless;
  }

  const Question& question_;
  FinalStates finals_;
  State state_;
  std::set<State> states_;
  bool has_witness_ = false;
  Outcomes outcomes_;
};

class StuckGoal final : public Goal {
 public:
  bool wants(const Candidate& partial) override {
    return !is_met && (!partial.threads.have_stopped() || partial.threads.some_are_stuck());
  }

  // Fairness lets a spin see every write in the end, so it goes on only if it reads final values.
  void found(const Candidate& finished) override {
    const Structure& s = *finished.execution.structure;
    for (const EventId read : finished.threads.spinning() & s.reads) {
      finished.final_values(s.events[read].location, values_);
      const Value seen = *finished.terms.value(s.events[read].read);
      if (std::find(values_.begin(), values_.end(), seen) == values_.end()) return;
    }
    is_met = true;
  }

  bool is_met = false;

 private:
  std::vector<Value> values_;
};

}  // namespace

Outcomes find_outcomes(const Program& program, const Question& question) {
  OutcomeGoal goal(question);
  search(program, goal);
  return goal.take();
}

bool can_get_stuck(const Program& program) {
  StuckGoal goal;
  search(program, goal, Ending::some_thread_is_stuck);
  return goal.is_met;
}

}  // namespace litmus::model
