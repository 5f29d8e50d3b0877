// The final states that a candidate may have, as predicates over a test's variables see them.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "litmus/search/candidate.h"
#include "litmus/variables.h"

namespace litmus::model {

class FinalStates {
 public:
  // The variables are what predicates call the program's probes. With no predicate none are needed.
  explicit FinalStates(std::span<const Variable> variables) : variables_(variables) {}

  // Takes the values that are already certain.
  void look_at(const Candidate& candidate);

  std::span<const std::optional<Value>> values() const { return values_; }
  std::optional<bool> decide(const Predicate& predicate);
  bool may_hold(const Predicate* filter) { return filter == nullptr || decide(*filter) != false; }

  // A finished execution may end in several states. This fills in one location after another for as
  // long as `is_wanted` says, and calls `visit` whenever all values are known.
  template <typename Wanted, typename Visit>
  void for_each(const Candidate& finished, Wanted is_wanted, Visit visit) {
    look_at(finished);
    choices_.resize(values_.size());
    fill_from(0, finished, is_wanted, visit);
  }

  bool can_pass(const Candidate& finished, const Predicate* filter);

  std::size_t take_step_count() { return std::exchange(steps_, 0); }

 private:
  template <typename Wanted, typename Visit>
  void fill_from(std::size_t probe, const Candidate& finished, Wanted& is_wanted, Visit& visit) {
    count_steps(values_.size());
    if (!is_wanted()) return;
    while (probe < values_.size() && values_[probe]) ++probe;
    if (probe == values_.size()) {
      visit();
      return;
    }
    const std::vector<Probe>& probes = finished.program->probes;
    const auto set_every_name = [&](std::optional<Value> value) {
      for (std::size_t alias = probe; alias < probes.size(); ++alias) {
        if (probes[alias] == probes[probe]) values_[alias] = value;
      }
    };
    finished.final_values(std::get<LocationId>(probes[probe]), choices_[probe]);
    for (const Value value : choices_[probe]) {
      set_every_name(value);
      fill_from(probe + 1, finished, is_wanted, visit);
    }
    set_every_name(std::nullopt);
  }

  void count_steps(std::size_t steps);

  std::span<const Variable> variables_;
  std::vector<std::optional<Value>> values_;
  std::vector<std::vector<Value>> choices_;
  std::size_t steps_ = 0;
};

}  // namespace litmus::model
